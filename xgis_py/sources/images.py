"""Encoded pictures to pixels."""

import io

import numpy as np

from xgis_py.errors import LimitError, SourceError
from xgis_py.limits import IMAGE_PIXELS
from xgis_py.table.arrays import Bytes


def decode_image(data: bytes, what: str) -> Bytes:
    """A PNG, JPEG, WebP or AVIF as (H, W, 4) with straight alpha, without colour profile or gamma."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = LimitError(f"{what} has more than the limit of {IMAGE_PIXELS:,} pixels")
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "AVIF")) as file:
            if file.width * file.height > IMAGE_PIXELS:
                raise too_large
            ImageOps.exif_transpose(file, in_place=True)
            # Pillow would clip 16-bit grey to white.
            image = Image.fromarray((np.array(file) >> 8).astype(np.uint8)) if file.mode == "I;16" else file
            return np.array(image.convert("RGBA"))
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise SourceError(f"{what} is not a PNG, JPEG, WebP or AVIF image") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise SourceError(f"{what} is a corrupt image: {error}") from None
