from io import BytesIO

from PIL import ExifTags, Image

from prompthistory.core.pictures import read_picture


def read(image, kind, **options):
    image.save(file := BytesIO(), kind, **options)
    picture = read_picture(file.getvalue(), "a")
    return picture, Image.open(BytesIO(picture.thumbnail))


def test_a_photograph_taken_on_its_side_is_measured_and_shrunk_upright():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture, thumbnail = read(Image.new("RGB", (60, 20)), "JPEG", exif=exif)
    assert (picture.width, picture.height) == thumbnail.size == (20, 60)


def test_sixteen_bit_grey_stays_grey():
    _, thumbnail = read(Image.new("I;16", (8, 8), 0x8080), "PNG")
    assert abs(thumbnail.convert("L").getpixel((4, 4)) - 0x80) < 4
