import io
import struct
import sys
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms
from skimage import data

from segcore import iou, read_image, samples, segment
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


def test_transparent_parts_are_white():
    keyed = saved(np.array([[0, 40000, 9]], np.uint16), transparency=9)
    assert read_image(keyed)[0, :, 0].tolist() == [0, 156, 255]
    hidden = saved(np.array([[[9, 9, 9, 0], [9, 9, 9, 255]]], np.uint8))
    assert read_image(hidden)[0, :, 0].tolist() == [255, 9]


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
@pytest.mark.parametrize(("offset", "span"), [(0, 65535), (1000, 655), (0, 4095)])
def test_deep_files_show_as_their_8_bit_stretch(kind, offset, span):
    deep = np.rint(offset + span * (GREY / 255)).astype(np.uint16)
    assert distance(read_image(DEEP_FILES[kind](deep)), GREY) < 0.5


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
            assert path.parent.name == "heic" and "pillow-heif" in str(error)
        else:
            assert image.std() > 10, path.name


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
