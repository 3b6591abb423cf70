import imagecodecs
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from skimage import data

from segcore.files import read_image, read_seeds
from segcore.palette import PALETTE
from tests.files.painting import (
    BLACK,
    BLUE,
    GREEN,
    LINES,
    ORANGE,
    RED,
    SHAPE,
    TURNED,
    WHITE,
    YELLOW,
    assert_strokes,
    coverage,
    exif,
    paint,
    saved,
)

CAT = data.chelsea()
PAPERS = {
    "white": WHITE,
    "black": BLACK,
    "cream": (250, 240, 200),
    "transparent": None,
    "cat": CAT,
    "astronaut": data.astronaut()[100:400, :451],
}
OPAQUE = [name for name in PAPERS if name != "transparent"]
_, MEANT = paint(WHITE, [RED, GREEN, BLUE])


def read(file, paper="white", **options):
    return read_seeds(file, PAPERS["astronaut"] if paper == "astronaut" else CAT, **options)


def palette_picture(indices, colors):
    picture = Image.fromarray(indices.astype(np.uint8))
    picture.putpalette(np.uint8(colors).tobytes())
    return picture


@pytest.mark.parametrize("ids", [(0, 1, 2, 3), (0, 3, 200, 90), (0, 254, 255, 1), (1, 2, 3, 0)])
@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "LA", "P"])
def test_grey_values_are_the_ids(ids, mode):
    seeds = np.uint8(ids)[MEANT]
    np.testing.assert_array_equal(read(saved(Image.fromarray(seeds).convert(mode))), seeds)


@pytest.mark.parametrize("ids", [(0, 3, 700, 1), (0, 1, 2, 3), (0, 40000, 65535, 5)])
@pytest.mark.parametrize(("dtype", "format"), [("u2", "PNG"), ("i4", "TIFF"), ("f4", "TIFF")])
def test_deep_values_are_the_ids(ids, dtype, format):
    seeds = np.array(ids, dtype)[MEANT]
    np.testing.assert_array_equal(read(saved(seeds, format)), seeds)


def test_a_label_image_may_have_many_ids():
    tiles = np.random.default_rng(0).permutation(150).reshape(10, 15).astype(np.uint8)
    seeds = np.pad(tiles.repeat(30, 0).repeat(30, 1), ((0, 0), (0, 1)), mode="edge")
    np.testing.assert_array_equal(read(saved(seeds)), seeds)


@pytest.mark.parametrize("options", [{}, {"transparency": 0}])
@pytest.mark.parametrize("paper", [BLACK, WHITE])
def test_palette_indices_are_the_ids(options, paper):
    picture = palette_picture(MEANT, [paper, BLUE, RED, GREEN])
    np.testing.assert_array_equal(read(saved(picture, **options)), MEANT)


@pytest.mark.parametrize("options", [{}, {"transparency": 3}])
def test_a_palette_whose_paper_is_not_index_0_is_read_by_colour(options):
    picture = palette_picture(3 - MEANT, [BLUE, GREEN, RED, WHITE])
    np.testing.assert_array_equal(read(saved(picture, **options)), MEANT)


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("width", [1, 7])
def test_hard_strokes_are_read_exactly(paper, width):
    picture, meant = paint(PAPERS[paper], [RED, GREEN, BLUE], width)
    np.testing.assert_array_equal(read(saved(picture), paper), meant)


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("width", [3, 9])
def test_anti_aliased_strokes(paper, width):
    picture, meant = paint(PAPERS[paper], [RED, GREEN, BLUE], width, soft=True)
    assert_strokes(read(saved(picture), paper), meant, found=0.95)


@pytest.mark.parametrize("paper", ["white", "black", "transparent"])
def test_anti_aliased_hairlines(paper):
    picture, meant = paint(PAPERS[paper], [RED, GREEN, BLUE], 1, soft=True)
    assert_strokes(read(saved(picture)), meant)


@pytest.mark.parametrize("paper", OPAQUE)
@pytest.mark.parametrize(("format", "quality"), [("JPEG", 60), ("JPEG", 92), ("WEBP", 80)])
@pytest.mark.parametrize("colors", [[RED, GREEN, BLUE], [RED, ORANGE, YELLOW]])
def test_compressed_strokes(paper, format, quality, colors):
    picture, meant = paint(PAPERS[paper], colors, soft=True)
    assert len(Image.open(saved(picture, format, quality=quality)).getcolors(10**6)) > 500
    assert_strokes(read(saved(picture, format, quality=quality), paper), meant, found=0.6)


@pytest.mark.parametrize("paper", PAPERS)
def test_a_translucent_brush(paper):
    picture, meant = paint(PAPERS[paper], [RED, GREEN, BLUE], soft=True, opacity=0.5)
    assert_strokes(read(saved(picture), paper), meant)


@pytest.mark.parametrize("paper", ["white", "transparent", "cat"])
def test_soft_strokes_squeezed_into_a_palette(paper):
    picture, meant = paint(PAPERS[paper], [RED, GREEN, BLUE], soft=True)
    assert_strokes(read(saved(picture.quantize())), meant)


@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize(
    ("paper", "colors"),
    [
        (WHITE, [RED, BLACK]),
        (BLACK, [RED, WHITE]),
        (None, [BLACK, WHITE]),
        (None, [BLUE, BLACK, WHITE]),
        (CAT, [BLACK, WHITE]),
        (WHITE, [BLACK, (90, 90, 90)]),
        (WHITE, [(128, 0, 0), RED, (255, 160, 160)]),
        (WHITE, [RED, (255, 60, 0), (255, 110, 0)]),
        (WHITE, [(220, 20, 60), YELLOW, (255, 0, 255)]),
    ],
)
def test_black_white_and_similar_colours_keep_the_documented_order(paper, colors, soft):
    picture, meant = paint(paper, colors, soft=soft)
    assert_strokes(read(saved(picture)), meant)


@pytest.mark.parametrize("paper", [BLACK, None])
def test_anti_aliased_greys_keep_their_ids(paper):
    ids = np.array([0, 100, 200, 255])
    picture, meant = paint(paper, [(grey,) * 3 for grey in ids[1:]], soft=True)
    assert_strokes(read(saved(picture.convert("LA"))), ids[meant])


@pytest.mark.parametrize("quality", [50, 75, 95])
def test_greys_in_a_jpeg_stay_near_their_ids(quality):
    ids, seeds = np.unique(
        read(saved(np.uint8([0, 60, 120, 180])[MEANT], "JPEG", quality=quality)),
        return_inverse=True,
    )
    assert_strokes(seeds, MEANT)
    np.testing.assert_allclose(ids, [0, 60, 120, 180], atol=3)


def test_a_one_pixel_seed_beside_a_stroke_survives():
    picture, meant = paint(WHITE, [RED])
    picture.putpixel((200, 200), BLUE)
    meant[200, 200] = 2
    np.testing.assert_array_equal(read(saved(picture)), meant)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_a_coloured_map_with_no_paper_labels_every_pixel(format):
    meant = np.ones(SHAPE, int)
    meant[100:200, 100:300] = 2
    seeds = read(saved(np.uint8([RED, BLUE])[meant - 1], format))
    assert_strokes(seeds, meant, found=0.97)


@pytest.mark.parametrize("orientation", [3, 6])
def test_exif_turns_seed_files_too(orientation):
    picture, meant = paint(CAT, [RED, GREEN, BLUE])
    turned = TURNED[orientation](np.asarray(picture))
    assert_strokes(read(saved(turned, "JPEG", exif=exif(orientation))), meant)
    ids = TURNED[orientation](meant.astype(np.uint8))
    np.testing.assert_array_equal(read(saved(ids, exif=exif(orientation))), meant)


def test_a_mask_that_resembles_its_image_is_still_a_mask():
    mask = np.uint8([0, 250, 100, 100])[MEANT]
    np.testing.assert_array_equal(read_seeds(saved(mask), mask.clip(0, 245)), mask)


@pytest.mark.parametrize("quality", [50, 90, 100])
@pytest.mark.parametrize("name", ["chelsea", "astronaut", "camera"])
def test_the_unpainted_photo_is_refused(name, quality):
    photo = getattr(data, name)()
    for file in (saved(photo, "JPEG", quality=quality), saved(photo)):
        with pytest.raises(ValueError, match="holds no strokes"):
            read_seeds(file, photo)


def test_rounding_in_a_layer_makes_no_extra_labels():
    layer, meant = paint(None, [(250, 9, 9), (9, 9, 250)])
    jitter = np.random.default_rng(0).integers(0, 2, (*SHAPE, 4), np.uint8) * np.uint8([1, 1, 0, 0])
    assert_strokes(read(saved(np.asarray(layer) + jitter)), meant, found=0.95)


@pytest.mark.parametrize("colors", [[0, 1, 2], [0, 100, 200], [BLACK, RED, BLUE]])
@pytest.mark.parametrize(
    "meant", [[[0]], [[1, 0, 0, 0, 2]], [[1], [0], [0], [2]], [[0, 1], [2, 0]]]
)
def test_tiny_seed_files(colors, meant):
    pixels = np.uint8(colors)[meant]
    seeds = read_seeds(saved(pixels), np.full(np.shape(meant), 0.5))
    np.testing.assert_array_equal(seeds, pixels if pixels.ndim == 2 else meant)


def trimap_of(levels):
    y, x = np.indices(SHAPE)
    ring = np.digitize(np.hypot(x - 220, y - 150), [70, 100, 140])
    return np.uint8(levels)[ring], np.array([2, 0, 1, 1])[ring]


TRIMAP_FILES = {
    "grey": saved,
    "RGB": lambda grey: saved(Image.fromarray(grey).convert("RGB"), "BMP"),
    "palette": lambda grey: saved(Image.fromarray(grey).convert("RGB").quantize()),
    "16-bit": lambda grey: saved(grey.astype(np.uint16) * 257),
    "JPEG": lambda grey: saved(grey, "JPEG"),
    "anti-aliased": lambda grey: saved(ndimage.uniform_filter(grey, 3)),
}


@pytest.mark.parametrize("kind", TRIMAP_FILES)
@pytest.mark.parametrize("levels", [(255, 128, 0, 0), (255, 128, 64, 0), (255, 127, 64, 64)])
def test_a_trimap_must_be_declared(kind, levels):
    grey, meant = trimap_of(levels)
    with pytest.raises(ValueError, match="trimap=True"):
        read(TRIMAP_FILES[kind](grey))
    assert (read(TRIMAP_FILES[kind](grey), trimap=True) == meant).mean() > 0.99


def test_trimap_false_reads_ids_and_trimap_true_needs_a_trimap():
    grey, _ = trimap_of((255, 128, 0, 0))
    np.testing.assert_array_equal(read(saved(grey), trimap=False), grey)
    for other in (trimap_of((200, 100, 0, 0))[0], MEANT.astype(np.uint8), paint(WHITE, [RED])[0]):
        with pytest.raises(ValueError, match="no trimap"):
            read(saved(other), trimap=True)


@pytest.mark.parametrize("paper", ["white", "black", "cream", "transparent"])
def test_an_untouched_layer_has_no_seeds(paper):
    assert not read(saved(paint(PAPERS[paper], [])[0]), paper).any()


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (saved(MEANT[:200].astype(np.uint8)), "451 × 200.*451 × 300"),
        (saved(MEANT.astype(np.uint8), "JPEG"), "JPEG has blurred"),
        (saved(MEANT.astype(np.float32) / 2, "TIFF"), "fractional"),
        (saved(MEANT.astype(np.int32) - 1, "TIFF"), "negative"),
        (saved(PAPERS["astronaut"]), "another picture"),
        (saved(data.camera()[:300, :451]), "another picture"),
        (saved(data.coins()[:300].repeat(2, 1)[:, :451]), "another picture"),
    ],
)
def test_an_unusable_seed_file_names_the_cause(file, cause):
    with pytest.raises(ValueError, match=cause):
        read(file)


@pytest.mark.parametrize(
    "folder", ["grabcut50/lasso", "grabcut50/sparse", "graz/strokes", "mosaics/truth"]
)
def test_benchmark_masks_are_read_as_their_indices(data_folder, folder):
    folder = data_folder / folder
    paths = sorted(folder.glob("*.png"))[::4]
    assert paths
    for path in paths:
        photo = Image.open(next(folder.parent.glob(f"images/{path.stem}.*"))).convert("RGB")
        np.testing.assert_array_equal(read_seeds(path, photo), Image.open(path), path.name)


def test_a_trimap_with_a_one_pixel_band_is_still_ambiguous():
    radius = np.hypot(*np.mgrid[-30:30, -30:30])
    inside = radius < 18
    grey = np.where(inside, 255, 128 * ndimage.binary_dilation(inside)).astype(np.uint8)
    image = np.zeros((60, 60, 3), np.uint8)
    with pytest.raises(ValueError, match="trimap"):
        read_seeds(saved(grey), image)
    np.testing.assert_array_equal(read_seeds(saved(grey), image, trimap=True) == 0, grey == 128)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("paper", ["cat", "white"])
@pytest.mark.parametrize(("blur", "opacity"), [(2, 1), (6, 0.5), (14, 1)])
@pytest.mark.parametrize("gamma", [1, 2.2])
def test_a_feathered_brush_gives_its_cores(format, paper, blur, opacity, gamma):
    light, amounts = (np.broadcast_to(PAPERS[paper], CAT.shape) / 255) ** gamma, []
    for line, color in zip(LINES, (RED, GREEN), strict=False):
        amounts.append(ndimage.gaussian_filter(coverage(line, 3 * blur + 1, False) / 255, blur))
        light = light + opacity * amounts[-1][..., None] * (np.divide(color, 255) ** gamma - light)
    seeds = read(saved(np.rint(255 * light ** (1 / gamma)).astype(np.uint8), format))
    assert seeds.max() == 2
    for label, amount in enumerate(amounts, 1):
        assert (seeds[amount > 0.75] == label).mean() > 0.9
        assert (amount[seeds == label] < 0.1).mean() < 0.01


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("paper", ["cat", "white"])
def test_a_colour_between_two_others_is_a_label_if_it_lies_flat(paper, format):
    picture, meant = paint(PAPERS[paper], [])
    bars = [(RED, 100, 71, 400), (YELLOW, 180, 71, 400), (ORANGE, 140, 31, 200)]
    for label, (color, y, width, end) in zip((1, 3, 2), bars, strict=True):
        covered = coverage([(60, y), (end, y)], width, soft=True)
        picture.paste(color, mask=Image.fromarray(covered))
        meant[covered > 127] = label
    assert_strokes(read(saved(picture, format)), meant)


@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize("paper", ["cat", "white", "black"])
def test_where_translucent_strokes_cross_there_is_no_new_label(paper, soft):
    picture, _ = paint(PAPERS[paper], [])
    for line, color in zip([*LINES, [(200, 10), (210, 90)]], (RED, GREEN, BLUE, RED), strict=True):
        picture.paste(color, mask=Image.fromarray(coverage(line, 25, soft) // 5 * 3))
    if paper == "cat":
        assert np.unique(read(saved(picture))).tolist() == [0, 1, 2, 3]
    else:  # on plain paper, a flat overlap could as well be a region of another colour
        with pytest.raises(ValueError, match="overlap"):
            read(saved(picture))


@pytest.mark.parametrize("seed", range(8))
def test_hard_lines_of_any_colours_may_cross(seed):
    random, meant = np.random.default_rng(seed), np.zeros(SHAPE, int)
    y, x = np.indices(SHAPE) - np.array([150, 225])[:, None, None]
    for label, angle in enumerate(random.uniform(0, 3, 6), 1):
        meant[np.abs(x * np.cos(angle) + y * np.sin(angle) - 9 * label) < 2 ** (label % 4) / 2] = (
            label
        )
    seeds = read(saved(np.uint8([WHITE, *random.integers(20, 235, (6, 3))])[meant]))
    assert len(np.unique(7 * seeds + meant)) == 7 == len(np.unique(seeds))


def test_black_thinned_by_cream_paper_still_comes_last():
    picture, meant = paint(PAPERS["cream"], [BLUE, BLACK], opacity=0.5)
    np.testing.assert_array_equal(read(saved(picture)), meant)


def test_a_pale_brush_keeps_the_order_of_hue_and_a_faint_one_is_refused():
    picture, meant = paint(WHITE, [RED, GREEN, BLUE], soft=True, opacity=0.2)
    assert_strokes(read(saved(picture)), meant)
    with pytest.raises(ValueError, match="too faint"):
        read(saved(paint(WHITE, [RED, GREEN, BLUE], soft=True, opacity=0.12)[0]))


def test_files_painted_in_gimp(files_folder, data_folder):
    paths = sorted(files_folder.glob("painted/*-*"))
    assert paths
    for path in paths:
        name = path.stem.split("-")[0] + ".*"
        photo = [*path.parent.glob(name), *data_folder.glob(f"grabcut50/images/{name}")][0]
        seeds, painted = read_seeds(path, read_image(photo)), read_image(path).astype(int)
        assert np.unique(seeds).tolist() == [0, 1, 2], path.name
        redness = painted[..., 0] - painted[..., 1]
        assert (redness[seeds == 1] > 0).mean() > 0.99 < (redness[seeds == 2] < 0).mean()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_colours_on_a_grey_photo(format):
    photo = np.dstack([data.camera()[:300, :451]] * 3)
    picture, meant = paint(photo, [RED, GREEN, BLUE], soft=True)
    assert_strokes(read_seeds(saved(picture, format), photo), meant, found=0.7)


@pytest.mark.parametrize("quality", [75, 92])
def test_black_on_a_dark_coat_is_read_or_refused(quality):
    photo = np.dstack([data.camera()] * 3)
    picture = photo.copy()
    picture[20:29, 50:400], picture[280:400, 60:69] = RED, BLACK
    try:
        assert read_seeds(saved(picture, "JPEG", quality=quality), photo).max() == 2
    except ValueError as error:
        assert "close to the colour under it" in str(error)


@pytest.mark.parametrize("lines", [[100], [50, 100, 150], [199, 201]])
def test_thin_grey_lines_are_taken_as_stored(lines):
    seeds = np.zeros(SHAPE, np.uint8)
    seeds[100:150, 100:300] = 200
    seeds[100 - len(lines) : 100, 100:300] = np.c_[lines]
    np.testing.assert_array_equal(read(saved(seeds)), seeds)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_segcores_colours_keep_their_ids(format):
    picture, meant = paint(CAT, PALETTE[[0, 1, 3]], soft=True)
    assert_strokes(read(saved(picture, format)), np.array([0, 1, 2, 4])[meant], found=0.7)


@pytest.mark.parametrize(
    ("paper", "colors"),
    [(BLACK, [(163, 73, 164), (255, 0, 255)]), (WHITE, [RED, (255, 160, 160)])],
)
def test_thin_shades_of_one_hue_are_refused(paper, colors):
    picture, _ = paint(paper, colors, 2, soft=True)
    with pytest.raises(ValueError, match="same hue"):
        read(saved(picture, "JPEG"))


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("paper", ["cat", "white"])
def test_one_colour_may_have_several_widths(paper, format):
    picture, meant = paint(PAPERS[paper], [RED, GREEN], 31, soft=True)
    thin = coverage([(330, 280), (440, 200), (440, 290), (150, 290)], 5, soft=True)
    picture.paste(RED, mask=Image.fromarray(thin))
    meant[thin > 127] = 1
    assert_strokes(read(saved(picture, format)), meant)


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_wide_black_pencil_on_white_is_not_taken_for_a_mask(mode):
    picture = paint(WHITE, [BLACK], 101)[0].convert(mode)
    with pytest.raises(ValueError, match="0/255 mask"):
        read(saved(picture))
    np.testing.assert_array_equal(read(saved(picture), trimap=False), picture.convert("L"))


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_an_editor_may_drop_the_photos_profile(format):
    photo = read_image(saved(CAT, icc_profile=imagecodecs.cms_profile("adobergb")))
    assert np.abs(photo - CAT.astype(int)).max() > 12
    picture, meant = paint(CAT, [RED, GREEN], soft=True)
    assert_strokes(read_seeds(saved(picture, format), photo), meant)


def test_a_very_wide_brush_gives_no_seeds_in_its_tail():
    photo = np.asarray(Image.fromarray(CAT).resize((1353, 900)))
    y, x = np.indices(photo.shape[:2])
    amount = np.exp(-((y - 450) ** 2 + (x - x.clip(500, 800)) ** 2) / (2 * 100**2))
    picture = np.rint(photo + amount[..., None] * (np.array(RED) - photo)).astype(np.uint8)
    seeds = read_seeds(saved(picture, compress_level=1), photo)
    assert (seeds[amount > 0.75] == 1).all() and not seeds[amount < 0.15].any()


def test_a_stroke_that_cannot_be_seen_is_not_dropped_in_silence():
    photo = CAT.copy()
    photo[110:] = 4
    picture, _ = paint(photo, [RED, BLACK], 5, soft=True)
    with pytest.raises(ValueError, match="close to the colour under it"):
        read_seeds(saved(picture), photo)


def test_a_faint_stroke_is_noticed_among_the_noise_of_a_jpeg():
    picture, _ = paint(CAT, [RED], soft=True)
    picture.paste((128, 128, 128), mask=Image.fromarray(coverage(LINES[1][:2], 7, True) // 8))
    with pytest.raises(ValueError, match="too faint"):
        read(saved(picture, "JPEG"))


@pytest.mark.parametrize("quality", [60, 85])
def test_jpeg_noise_on_a_speckled_photo_is_neither_a_stroke_nor_seeds(quality):
    photo = np.dstack([data.camera()[:300, :451]] * 3)
    flowers = np.random.default_rng(0).random((100, 151)) < 0.1
    photo[flowers.repeat(3, 0).repeat(3, 1)[:, :451]] = (200, 200, 0)
    picture, meant = paint(photo, [RED, BLUE], 9, soft=True)
    assert_strokes(read_seeds(saved(picture, "JPEG", quality=quality), photo), meant)


@pytest.mark.parametrize("share", [0.001, 0.03, 1])
def test_an_editor_may_round_the_photo_differently(share):
    random = np.random.default_rng(0)
    jitter = random.choice([-1, 1], CAT.shape) * (random.random(CAT.shape) < share)
    picture, meant = paint((CAT + jitter).clip(0, 255), [RED, GREEN], soft=True)
    assert_strokes(read(saved(picture, "JPEG")), meant)


def test_pale_airbrushed_shades_are_not_merged():
    picture, _ = paint(WHITE, [])
    for line, color in zip(LINES, [(191, 191, 255), (210, 210, 255)], strict=False):
        amount = ndimage.gaussian_filter(coverage(line, 15, soft=False), 4)
        picture.paste(color, mask=Image.fromarray(amount))
    with pytest.raises(ValueError, match="same hue"):
        read(saved(picture))


def discs(*circles):
    y, x = np.indices(SHAPE)
    meant = np.zeros(SHAPE, int)
    for label, (column, row, radius) in enumerate(circles, 1):
        meant[np.hypot(x - column, y - row) < radius] = label
    return meant


def test_touching_greys_in_a_jpeg_keep_their_ids():
    meant = discs((120, 150, 70), (120, 160, 15), (300, 95, 25), (310, 150, 60), (370, 190, 30))
    ids = np.uint8([0, 150, 50, 100, 225, 200])[meant]
    assert_strokes(read(saved(ids, "JPEG", quality=85)), ids)


def test_a_region_between_two_vivid_ones_is_not_their_overlap():
    meant = discs((150, 150, 70), (220, 205, 22), (275, 150, 70))
    colors = np.uint8([WHITE, (227, 253, 9), (2, 179, 54), (37, 185, 196)])
    assert_strokes(read(saved(colors[meant], "JPEG", quality=85)), meant)
