"""The layout of each published figure. Draw them inside `paper_style`."""
