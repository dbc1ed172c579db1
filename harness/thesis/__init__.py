"""The published figures and claims, made again from shipped configs."""
