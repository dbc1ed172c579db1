"""The data types and declarations that every other part builds on."""
