"""Opens users' image files, for scoring and for thumbnails. This module needs the `images` extra."""

import warnings

from PIL import Image, ImageOps

MAX_PIXELS = 64_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")

# An odd file is either read or reported. A filter for each call would not be safe among threads.
warnings.filterwarnings("ignore", module=r"PIL\.")


def open_picture(path: str, side: int) -> Image.Image | str:
    """Upright, in RGB, on white where it is transparent; or why not. `side` is the size that is wanted."""
    try:
        with Image.open(path, formats=FORMATS) as file:
            if file.width * file.height > MAX_PIXELS:
                return "too large"
            file.thumbnail((4 * side, 4 * side))
            picture = ImageOps.exif_transpose(file).convert("RGBA")
    except Image.DecompressionBombError:
        return "too large"
    except (OSError, ValueError, SyntaxError):
        return "corrupt or not an image"
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
