"""Seeded image segmentation: scribble on a few pixels, and get a label for every one."""

from segcore.eikonal import arrival_time
from segcore.features import FEATURES
from segcore.files import read_image, read_seeds, save_cutout, save_labels
from segcore.scores import error, iou
from segcore.segmenter import METHODS, Result, Segmenter, segment

__all__ = [
    "FEATURES",
    "METHODS",
    "Result",
    "Segmenter",
    "arrival_time",
    "error",
    "iou",
    "read_image",
    "read_seeds",
    "save_cutout",
    "save_labels",
    "segment",
]
