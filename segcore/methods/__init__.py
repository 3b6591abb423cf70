"""The three methods.

Each is a class. Its constructor takes (H, W, d) features and does the work that depends on the
image alone. Calling it with seeds numbered 1..L gives (H, W) labels and (H, W) confidence.
"""
