import io
import struct
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms, PngImagePlugin
from skimage import data

from segcore import iou, read_image, samples, segment
from segcore.checks import as_rgb8, as_rgba8
from tests.files.painting import TURNED, exif, saved

CAT = data.chelsea()[::2, ::2]
GREY = np.dstack([data.camera()[::4, ::3]] * 3)
GREY[0, :2] = [[0], [255]]


def distance(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(float) - b).mean()


def png(width, height, depth, color_type, rows):
    """Pillow cannot write 16-bit colour, nor a header that lies."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return io.BytesIO(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND"))


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_exif_orientations_come_out_upright(orientation, format):
    file = saved(TURNED[orientation](CAT), format, exif=exif(orientation))
    assert distance(read_image(file), CAT) < 5


@pytest.mark.parametrize(
    ("mode", "format"),
    [
        ("CMYK", "JPEG"),
        ("CMYK", "TIFF"),
        ("P", "PNG"),
        ("P", "GIF"),
        ("RGBA", "PNG"),
        ("RGB", "BMP"),
    ],
)
def test_colour_modes_give_the_clean_picture(mode, format):
    clean = Image.fromarray(CAT)
    image = read_image(saved(clean.quantize() if mode == "P" else clean.convert(mode), format))
    assert distance(image, CAT) < 4
    assert image.dtype == np.uint8 and image.flags.writeable


@pytest.mark.parametrize("mode", ["L", "LA"])
def test_grey_modes_give_the_clean_picture(mode):
    assert distance(read_image(saved(Image.fromarray(GREY).convert(mode))), GREY) == 0


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
@pytest.mark.parametrize("mode", ["LA", "RGBA"])
def test_alpha_is_kept(mode, format):
    rgba = np.dstack([GREY, GREY[::-1, :, 0]])
    image = read_image(saved(Image.fromarray(rgba).convert(mode), format))
    np.testing.assert_array_equal(image, rgba, strict=True)


def test_a_colour_key_is_alpha_and_an_empty_alpha_is_padding():
    keyed = read_image(saved(np.array([[0, 40000, 9]], np.uint16), transparency=9))
    assert keyed[0].tolist() == [[0, 0, 0, 65535], [40000] * 3 + [65535], [9, 9, 9, 0]]
    assert distance(read_image(saved(np.dstack([CAT, 0 * CAT[..., 0]]))), CAT) == 0


DEEP_FILES = {
    "grey PNG": lambda deep: saved(deep[..., 0]),
    "grey and alpha PNG": lambda deep: png(
        *deep.shape[1::-1], 16, 4, (deep[..., :2] | np.uint16([0, 65535])).astype(">u2")
    ),
    "colour PNG": lambda deep: png(*deep.shape[1::-1], 16, 2, deep.astype(">u2")),
    "big-endian TIFF": lambda deep: tiff(deep[..., 0], byteorder=">"),
    "colour TIFF": lambda deep: tiff(deep),
    "deflated colour TIFF": lambda deep: tiff(deep, compression="zlib", byteorder=">"),
    "planar colour TIFF": lambda deep: tiff(
        np.moveaxis(deep, 2, 0), photometric="rgb", planarconfig="separate"
    ),
    "white-is-zero TIFF": lambda deep: tiff(~deep[..., 0], photometric="miniswhite"),
    "signed TIFF": lambda deep: tiff(deep[..., 0].astype(np.int32) - 2000),
    "float TIFF": lambda deep: tiff(deep[..., 0] / np.float32(65535)),
    "float TIFF of counts": lambda deep: tiff(deep[..., 0].astype(np.float32)),
    "PGM": lambda deep: saved(deep[..., 0], "PPM"),
}


@pytest.mark.parametrize("kind", DEEP_FILES)
@pytest.mark.parametrize(("offset", "span"), [(0, 65535), (1000, 655)])
def test_deep_files_keep_their_values(kind, offset, span):
    deep = np.rint(offset + span * (GREY / 255)).astype(np.uint16)
    image = read_image(DEEP_FILES[kind](deep))
    stored = {"signed TIFF": deep - 2000.0, "float TIFF": deep / np.float32(65535)}.get(kind, deep)
    np.testing.assert_array_equal(image, stored if "colour" in kind else stored[..., 0])


@pytest.mark.parametrize("dtype", ["i1", "i2", "u4", "i8", "f2", "f4", "f8"])
@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "zstd"])
def test_any_sample_format_in_either_byte_order(dtype, compression):
    values = (GREY[..., 0] // 2 - (0 if dtype == "u4" else 60.0)).astype(dtype)
    for order in "<>":
        file = tiff(values, compression=compression, byteorder=order, bigtiff=order == "<")
        np.testing.assert_array_equal(read_image(file), values, strict=True)


def with_thumbnail(**options):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(CAT[::8, ::8], **options)
        writer.write(CAT, metadata=None)
    return file


CMYK = np.asarray(Image.fromarray(CAT).convert("CMYK"))
PLANAR = {"planarconfig": "separate", "compression": "lzw"}
ODD_TIFFS = {
    "planar": lambda: tiff(np.moveaxis(CAT, 2, 0), photometric="rgb", **PLANAR),
    "planar CMYK": lambda: tiff(np.moveaxis(CMYK, 2, 0), photometric="separated", **PLANAR),
    "deep CMYK": lambda: tiff(CMYK * np.uint16(257), photometric="separated"),
    "extra sample": lambda: tiff(np.dstack([CAT, CAT[::-1, :, 0]]), extrasamples=[0]),
    "thumbnail": lambda: with_thumbnail(subfiletype=1),
    "unmarked thumbnail": lambda: with_thumbnail(metadata=None),
    "JPEG": lambda: tiff(CAT, compression="jpeg"),
    "palette": lambda: saved(Image.fromarray(CAT).quantize(), "TIFF"),
    "Lab": lambda: saved(Image.fromarray(CAT).convert("LAB"), "TIFF"),
    "YCbCr": lambda: saved(Image.fromarray(CAT).convert("YCbCr"), "TIFF"),
}


@pytest.mark.parametrize("kind", ODD_TIFFS)
def test_odd_tiffs_give_the_picture(kind):
    assert distance(read_image(ODD_TIFFS[kind]()), CAT) < 3


@pytest.mark.parametrize("compression", [None, "group4"])
def test_a_bilevel_tiff(compression):
    file = saved(GREY[..., 0] > 99, "TIFF", compression=compression)
    assert distance(read_image(file), 255 * (GREY > 99)) == 0


def test_premultiplied_alpha_is_undone():
    file = tiff(np.uint8([[[50, 20, 0, 51], [0, 0, 0, 0]]]), photometric="rgb", extrasamples=[1])
    assert read_image(file)[0].tolist() == [[250, 100, 0, 51], [0, 0, 0, 0]]


@pytest.mark.parametrize("count", [2, 3, 4, 5])
@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
def test_every_channel_is_kept_and_none_is_alpha(count, dtype):
    planes = np.random.default_rng(0).integers(0, 256, (count, 20, 30)).astype(dtype)
    pixels = np.moveaxis(planes, 0, 2)
    for file in (
        tiff(planes, imagej=True, metadata={"axes": "CYX"}),
        tiff(planes, ome=True, photometric="minisblack", metadata={"axes": "CYX"}),
        tiff(pixels, photometric="minisblack", planarconfig="contig"),
        tiff(pixels, photometric="minisblack"),
    ):
        np.testing.assert_array_equal(read_image(file), pixels)
        assert as_rgba8(read_image(file))[..., 3].min() == 255


@pytest.mark.parametrize(
    ("shape", "options", "count"),
    [
        ((6,), {"imagej": True, "metadata": {"axes": "ZYX"}}, "6 slices"),
        ((5, 2), {"imagej": True, "metadata": {"axes": "TCYX"}}, "5 time points"),
        ((2,), {"metadata": None}, "2 slices"),
        ((7,), {}, "7 slices"),
    ],
)
def test_a_stack_is_refused(shape, options, count):
    with pytest.raises(ValueError, match=f"stack of {count}.*Choose a slice"):
        read_image(tiff(np.zeros((*shape, 20, 30), np.uint8), **options))


@pytest.mark.parametrize("gap", [np.nan, -np.inf, -3.4e38, -9999])
def test_no_data_takes_the_median(gap):
    ramp = np.linspace(5, 6, 600, dtype=np.float32).reshape(20, 30)
    holed = ramp.copy()
    holed[3, 4] = gap
    file = tiff(holed, extratags=[(42113, "s", 0, "-9999")] * (gap == -9999))
    ramp[3, 4] = 5.5
    np.testing.assert_allclose(read_image(file), ramp, atol=0.002)


@pytest.mark.parametrize("packed", [False, True])
def test_huge_or_mistyped_metadata_does_not_cost_the_picture(packed):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", '<a tiff:Orientation="6"/>' + " " * 2**21, zip=packed)
    assert distance(read_image(saved(TURNED[6](CAT), pnginfo=chunks)), CAT) == 0
    # The orientation, and then a resolution that is typed as text.
    tags = struct.pack("<HHHIIHHI4sI", 2, 274, 3, 1, 6, 282, 2, 3, b"72", 0)
    file = saved(TURNED[6](CAT), "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0" + tags)
    assert distance(read_image(file), CAT) < 5


@pytest.mark.parametrize("dtype", [np.uint16, np.float32])
@pytest.mark.parametrize("space", ["rgb", "gray"])
def test_a_linear_profile_is_applied_before_rounding(dtype, space):
    primaries = {"primaries": [0.64, 0.33, 0.3, 0.6, 0.15, 0.06]} if space == "rgb" else {}
    profile = imagecodecs.cms_profile(space, whitepoint=[0.3127, 0.329, 1], gamma=1, **primaries)
    profile = profile.replace("RGB b".encode("utf-16-be"), "sRGB ".encode("utf-16-be"))
    levels = (CAT if space == "rgb" else GREY[..., 0]) / 255
    light = np.where(levels < 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    white = 65535 if dtype is np.uint16 else 1
    image = read_image(
        tiff(
            (light * white).astype(dtype),
            iccprofile=profile,
            photometric="rgb" if space == "rgb" else None,
        )
    )
    assert image.dtype == dtype and distance(255 * (image / white), 255 * levels) < 0.3


def test_reading_in_threads_changes_no_warning_filter():
    files = [saved(CAT) for _ in range(40)]
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(read_image, files))
    assert warnings.filters == before


def test_a_dim_file_segments_as_well_as_its_8_bit_stretch():
    zebra = samples.load("zebra")
    dim = np.rint(2000 + 655 * (zebra.image / 255)).astype(np.uint16)
    dim[7::90, 7::90] = 65535
    clean, deep = (
        iou(segment(image, zebra.seeds).labels, zebra.truth)
        for image in (zebra.image, read_image(tiff(dim)))
    )
    assert deep > clean - 0.01


def test_an_icc_profile_is_applied_and_a_broken_one_ignored():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    assert distance(read_image(saved(CAT, icc_profile=profile)), CAT) == 0
    assert distance(read_image(saved(CAT, icc_profile=b"broken")), CAT) == 0
    swapped = profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    assert distance(read_image(saved(CAT[..., ::-1], icc_profile=swapped)), CAT) < 1


def test_paths_and_used_streams_are_read(tmp_path):
    path = tmp_path / "chat é.jpg"  # a PNG, whatever its name says
    file = saved(CAT)
    path.write_bytes(file.read())
    for source in (path, str(path), file):
        assert distance(read_image(source), CAT) == 0
    with pytest.raises(FileNotFoundError):
        read_image(tmp_path / "missing.png")
    with pytest.raises(TypeError, match="BytesIO"):
        read_image(file.getvalue())


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP", "AVIF"])
@pytest.mark.parametrize("kept", [0.002, 0.1, 0.9])
def test_a_truncated_file_says_so(format, kept):
    whole = saved(CAT, format).getvalue()
    with pytest.raises(ValueError, match="damaged"):
        read_image(io.BytesIO(whole[: int(kept * len(whole))]))


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"<html>404", "not an image")])
def test_a_file_that_is_no_image_says_so(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_image(io.BytesIO(content))


@pytest.mark.parametrize("side", [8001, 10_000, 60_000])
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_huge_file_is_refused_by_its_header(side):
    with pytest.raises(ValueError, match="64 megapixels"):
        read_image(png(side, side, 8, 2, []))


def test_heic_without_its_extra_names_the_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    monkeypatch.setattr(Image, "ID", [name for name in Image.ID if name != "HEIF"])
    with pytest.raises(ValueError, match=r"pillow-heif.*\.\[heic\]"):
        read_image(io.BytesIO(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(64)))


def test_heic_with_its_extra():
    pillow_heif = pytest.importorskip("pillow_heif")
    file = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(CAT)).save(file, quality=90)
    assert distance(read_image(file), CAT) < 4


def test_every_public_file_shows_a_picture(files_folder):
    paths = [path for path in files_folder.glob("*/*") if path.suffix not in (".md", ".txt")]
    assert paths
    for path in paths:
        try:
            image = read_image(path)
        except ValueError as error:
            assert {"z-stack": "6 slices"}.get(path.stem, "pillow-heif") in str(error)
        else:
            assert as_rgb8(image).std() > 10, path.name


def test_files_that_are_easily_misread(files_folder):
    folder = files_folder / "misread"
    cat = read_image(folder / "cat.png")
    for name in ("linear-profile.tif", "mistyped-exif.jpg", "thumbnail-first.tif"):
        assert distance(as_rgb8(read_image(folder / name)), cat) < 4, name
    for name in ("big-endian-float.tif", "uint32.tif", "no-data-pixel.tif"):
        assert np.corrcoef(read_image(folder / name).flat, cat.mean(axis=2).flat)[0, 1] > 0.99
    assert read_image(folder / "two-channels.tif").shape == (100, 150, 2)


def test_public_twins_agree(files_folder):
    upright = read_image(files_folder / "exif-orientation/Landscape_1.jpg")
    for n in range(2, 9):
        assert (
            distance(read_image(files_folder / f"exif-orientation/Landscape_{n}.jpg"), upright) < 5
        )
    for interlaced in files_folder.glob("pngsuite/basi*.png"):
        plain = interlaced.with_name(interlaced.name.replace("basi", "basn"))
        assert distance(read_image(interlaced), read_image(plain)) == 0


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_planar_tiff_turns_as_an_ordinary_one_does(orientation):
    deep = np.random.default_rng(0).integers(0, 65536, (6, 9, 3), np.uint16)
    options = {"photometric": "rgb", "extratags": [(274, "H", 1, orientation)]}
    planar = tiff(np.moveaxis(deep, 2, 0), planarconfig="separate", **options)
    np.testing.assert_array_equal(read_image(planar), read_image(tiff(deep, **options)))
