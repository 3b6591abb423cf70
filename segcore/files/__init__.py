"""Read images and seeds as people really save them, and save labels and cut-outs."""

from .images import read_image
from .saving import save_cutout, save_labels
from .seeds import read_seeds

__all__ = ["read_image", "read_seeds", "save_cutout", "save_labels"]
