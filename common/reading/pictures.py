"""What is done to a customer's photo or PDF before the model sees it. Call these through common.reading.isolation."""

import io

LONGEST_SIDE = 1568  # the model uses no more


def as_jpeg(data: bytes) -> bytes:
    """Upright, scaled down, and with white where it was transparent."""
    from PIL import Image, ImageOps

    image: Image.Image = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "GIF", "WEBP"])
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    # Scaling comes before any wider copy is made, but these two modes would scale badly.
    if image.mode == "1":
        image = image.convert("L")
    elif image.mode == "P":
        image = image.convert("RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    packed = io.BytesIO()
    flat.save(packed, "JPEG", quality=85)
    return packed.getvalue()


def count_pages(data: bytes) -> int:
    import pdfplumber

    with pdfplumber.open(io.BytesIO(data)) as pdf:
        if pdf.doc.encryption or not pdf.pages:
            raise ValueError("encrypted or empty")
        return len(pdf.pages)
