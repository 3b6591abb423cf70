"""Photos from scikit-image's wheel."""

from skimage import data

from .sample import Sample
from .strokes import Line, draw_strokes

_TABLE: list[Line] = [
    [(25, 25), (95, 35), (50, 130), (35, 250), (70, 350), (150, 375)],
    [(420, 30), (520, 70), (545, 200), (515, 320), (450, 375)],
]
_COFFEE_CREDIT = "Rachel Michetti, courtesy of Pikolo Espresso Bar (CC0)"


def _photo(name: str, source: str, credit: str, **strokes: list[Line]) -> Sample:
    image = getattr(data, source)()
    seeds = draw_strokes(image.shape, dict(enumerate(strokes.values(), 1)), smooth=True)
    return Sample(name, image, seeds, None, tuple(strokes), credit)


def coffee() -> Sample:
    cup: list[Line] = [
        [(215, 60), (265, 95), (290, 150), (270, 225), (230, 320), (145, 270), (125, 180)],
        [(440, 190), (415, 245), (365, 280), (320, 345)],
    ]
    return _photo("coffee", "coffee", _COFFEE_CREDIT, background=_TABLE, cup=cup)


def espresso() -> Sample:
    """The coffee photo again, in four labels."""
    return _photo(
        "espresso",
        "coffee",
        _COFFEE_CREDIT,
        table=_TABLE,
        saucer=[[(140, 140), (115, 230), (170, 310), (290, 350), (410, 305), (450, 200)]],
        cup=[[(186, 125), (205, 75), (280, 45), (355, 65), (388, 125), (345, 182), (270, 194)]],
        coffee=[[(235, 135), (280, 115), (335, 135), (290, 165)]],
    )


def cat() -> Sample:
    return _photo(
        "cat",
        "chelsea",
        "Stefan van der Walt (CC0)",
        background=[
            [(435, 20), (410, 90), (395, 170), (405, 230), (385, 285)],
            [(10, 15), (12, 60)],
        ],
        cat=[
            [
                (70, 25),
                (95, 110),
                (60, 200),
                (130, 260),
                (250, 245),
                (315, 200),
                (325, 90),
                (370, 25),
            ],
            [(140, 95), (175, 120), (240, 70)],
        ],
    )


def astronaut() -> Sample:
    return _photo(
        "astronaut",
        "astronaut",
        "NASA: Eileen Collins (public domain)",
        background=[
            [(12, 260), (35, 170), (45, 60), (100, 30), (125, 110)],
            [
                (330, 30),
                (345, 130),
                (405, 170),
                (430, 60),
                (485, 130),
                (470, 290),
                (420, 400),
                (370, 480),
            ],
        ],
        astronaut=[
            [
                (185, 55),
                (235, 35),
                (265, 75),
                (225, 125),
                (215, 215),
                (120, 280),
                (65, 390),
                (150, 460),
            ],
            [(180, 165), (150, 215), (205, 268), (282, 245), (320, 300), (270, 370), (235, 460)],
        ],
    )


def rocket() -> Sample:
    return _photo(
        "rocket",
        "rocket",
        "SpaceX: DSCOVR on Falcon 9 (public domain)",
        background=[
            [
                (40, 370),
                (150, 385),
                (255, 385),
                (270, 230),
                (315, 80),
                (375, 220),
                (385, 385),
                (600, 370),
            ],
            [(60, 60), (180, 40)],
        ],
        rocket=[[(322, 142), (321, 200), (323, 290), (322, 392)]],
    )
