"""What the default method promises about look-alikes, holes and careless strokes."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import data
from skimage.draw import disk
from skimage.feature import canny

from segcore import Segmenter, iou, samples, segment


def noisy(image, sigma=6, seed=0):
    noise = np.random.default_rng(seed).normal(0, sigma, image.shape)
    return (image + noise).clip(0, 255).astype(np.uint8)


def pieces(labels):
    return ndimage.label(labels == 2, np.ones((3, 3)))[1]


def cells(spacing, radius):
    """49 alike, of which two are dabbed."""
    cell, seeds = np.zeros((7 * spacing,) * 2, int), np.zeros((7 * spacing,) * 2, np.uint8)
    for number, place in enumerate(np.ndindex(7, 7), 1):
        centre = tuple((np.array(place) + 0.5) * spacing)
        cell[disk(centre, radius)] = number
        seeds[disk(centre, 4)] = 2 * (number in (8, 33))
    seeds[3 * spacing, 10:-10] = 1
    return noisy(np.array([[40, 50, 60], [90, 200, 120]])[np.sign(cell)]), seeds, cell


@pytest.mark.parametrize(("spacing", "radius"), [(60, 18), (30, 13), (50, 7)])
def test_lookalikes_are_all_left_or_all_taken(spacing, radius):
    image, seeds, cell = cells(spacing, radius)
    dabbed, every = segment(image, seeds).labels, segment(image, seeds, everywhere=True).labels
    assert (pieces(dabbed), pieces(every)) == (2, 49)
    assert iou(dabbed, 1 + np.isin(cell, (8, 33))) > 0.97
    assert iou(every, 1 + (cell > 0)) > 0.9


def test_two_coins_or_all_of_them():
    seeds = np.zeros(data.coins().shape, np.uint8)
    seeds[disk((54, 45), 8)] = seeds[disk((195, 212), 8)] = 2
    seeds[88:91, 20:-20] = seeds[228:231, 20:-20] = 1
    assert pieces(segment(data.coins(), seeds).labels) == 2
    coins = ndimage.binary_fill_holes(canny(data.coins(), 3, 10, 80))
    coins, count = ndimage.label(ndimage.binary_erosion(coins, iterations=3))
    found = segment(data.coins(), seeds, everywhere=True).labels == 2
    assert count >= 22  # the edge detector may leave a rim open
    assert min(ndimage.mean(found, coins, range(1, count + 1))) > 0.9
    assert found.mean() < 0.42  # the 24 coins cover a third


def test_everywhere_takes_a_label_of_two_colours_on_a_ground_between_them():
    tone = np.full((120, 240), 128)
    tone[20:50, 20:60] = tone[70:100, 170:220] = 20
    tone[70:100, 20:60] = tone[20:50, 170:220] = 240
    seeds = np.zeros(tone.shape, np.uint8)
    seeds[35, 25:55] = seeds[85, 25:55] = 2
    seeds[5:115, 110] = seeds[60, 10:100] = 1
    assert iou(segment(noisy(tone), seeds, everywhere=True).labels, 1 + (tone != 128)) > 0.85


@pytest.mark.parametrize("seed", range(4))
def test_a_panorama_is_cut_along_its_horizon(seed):
    truth = np.repeat([1, 2], 55)[:, None].repeat(1100, axis=1)
    image = noisy(np.array([[110, 160, 230], [70, 140, 60]])[truth - 1], seed=seed)
    seeds = np.zeros(truth.shape, np.uint8)
    seeds[20:23, 20:120], seeds[85:88, -120:-20] = 1, 2
    assert np.array_equal(segment(image, seeds).labels, truth)


@pytest.mark.parametrize("radius", [6, 10, 14])
def test_a_dab_that_spills_over_the_edge_is_a_local_error(radius):
    zebra = samples.load("zebra")
    depth = ndimage.distance_transform_edt(zebra.truth == 2)
    places = np.argwhere(np.round(depth) == radius // 2)
    for place in places[:: len(places) // 5]:
        seeds = np.where(zebra.seeds == 2, 2, 0)
        seeds[disk(tuple(place), radius, shape=seeds.shape)] = 2
        seeds[disk((240, 40), 6)] = 1
        assert iou(segment(zebra.image, seeds).labels, zebra.truth) > 0.9


def test_the_ground_shows_through_a_hole():
    truth = np.ones((200, 200), int)
    truth[disk((100, 100), 70)], truth[disk((100, 100), 35)] = 2, 1
    seeds = np.zeros(truth.shape, np.uint8)
    seeds[10, 20:180], seeds[47, 90:110] = 1, 2
    image = noisy(np.array([[60, 120, 60], [200, 60, 60]])[truth - 1])
    assert iou(segment(image, seeds).labels, truth) > 0.99


def test_a_dab_that_agrees_changes_nothing():
    moth = samples.load("camouflage")
    solve = Segmenter(moth.image)
    labels = solve(moth.seeds).labels
    for label in (1, 2):
        places = np.argwhere(ndimage.minimum_filter((labels == label) & (moth.seeds == 0), 15))
        for place in places[:: len(places) // 4]:
            seeds = moth.seeds.copy()
            seeds[disk(tuple(place), 5, shape=seeds.shape)] = label
            assert np.array_equal(solve(seeds).labels, labels)


def test_a_dab_that_disagrees_is_learnt_from_whatever_came_before():
    image, seeds, cell = cells(60, 18)
    seeds[cell == 8] = 2
    solve = Segmenter(image)
    assert pieces(solve(np.where(cell == 33, 0, seeds)).labels) == 1
    labels = solve(seeds).labels
    assert iou(labels, 1 + np.isin(cell, (8, 33))) > 0.97
    assert np.array_equal(labels, segment(image, seeds).labels)


def test_a_dab_across_the_boundary_moves_only_that_boundary():
    moth = samples.load("camouflage")
    solve = Segmenter(moth.image)
    labels = solve(moth.seeds).labels
    rim = np.argwhere((labels == 2) & ~ndimage.binary_erosion(labels == 2))
    for place in rim[:: len(rim) // 4]:
        seeds = moth.seeds.copy()
        seeds[disk(tuple(place), 5, shape=seeds.shape)] = 2
        moved = np.argwhere(solve(seeds).labels != labels)
        assert 0 < np.abs(moved - place).max() < 50


@pytest.mark.parametrize("shape", [(40, 50), (60, 80), (90, 70), (120, 160)])
def test_a_plain_square_in_a_small_image_has_no_halo(shape):
    (height, width), truth, seeds = shape, np.ones(shape, int), np.zeros(shape, np.uint8)
    truth[height // 4 : -height // 4, width // 3 : -width // 3] = 2
    seeds[3, 5:-5], seeds[height // 2, width // 2 - 4 : width // 2 + 4] = 1, 2
    image = np.uint8([[40, 90, 160], [210, 120, 50]])[truth - 1]
    assert np.array_equal(segment(image, seeds).labels, truth)
