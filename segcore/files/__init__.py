"""Read images and seeds as people really save them, and save labels, masks and cut-outs."""

from .images import read_image
from .saving import read_notes, save_cutout, save_labels, save_mask
from .seeds import read_seeds

__all__ = ["read_image", "read_notes", "read_seeds", "save_cutout", "save_labels", "save_mask"]
