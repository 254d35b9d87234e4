"""Finds the objects of a picture with Segment Anything, as masks for `ivboc.vectorize`.

This follows SAMVG (Zhu et al., 2024): a grid of prompts, a filter by what each mask saves when it
is painted in one colour, and more prompts where error remains.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageOps
from transformers import AutoModelForMaskGeneration, AutoProcessor

Mask: TypeAlias = NDArray[np.bool_]
_Colors: TypeAlias = NDArray[np.float32]
_Points: TypeAlias = list[tuple[float, float]]

# The models see no more pixels along a side.
_SIDE = 1024
# What the model sees where the picture is transparent: neither a white nor a black thing is lost.
_MATTE = "#808080"
# Prompts that the model answers at a time. Each takes some tens of MB.
_BATCH = 16
# The least quality that the model must give a mask,
_QUALITY = 0.7
# and the least share of it that stays if its threshold goes from -1 to 1.
_STABILITY = 0.85
# A mask of which larger objects have more than this share is a part of them.
_NESTED = 0.3
# A mask with more than this share of the picture's border is the backdrop. Masks fray at the
# very edge, so the border is taken that share of a side further in.
_BACKDROP = 0.5
_INSET = 0.02
# The squared error that a mask must save for each pixel of the picture.
_IMPACT = 2e-5
# Error is sought in this many cells along a side. A cell with less, for each pixel, is right.
_CELLS = 24
_RIGHT = 0.01
# The most prompts in a later round.
_PROMPTS = 32


class Segmenter:
    """A Segment Anything model, by its name on Hugging Face or from a folder."""

    def __init__(
        self, model: str | os.PathLike[str] = "facebook/sam2.1-hiera-tiny", device: str = "cpu"
    ) -> None:
        self._processor = AutoProcessor.from_pretrained(model)
        self._model = AutoModelForMaskGeneration.from_pretrained(model).to(device)

    def masks(
        self, picture: str | os.PathLike[str] | Image.Image, grid: int = 8, rounds: int = 2
    ) -> dict[str, Mask]:
        """The objects by name, the largest first.

        The model is prompted at `grid` x `grid` points, and then `rounds` times where its masks
        leave the most error.
        """
        if grid < 1 or rounds < 0:
            raise ValueError(f"grid must be 1 or more and rounds 0 or more, not {grid}, {rounds}")
        if not isinstance(picture, Image.Image):
            with Image.open(picture) as file:
                picture = ImageOps.exif_transpose(file)
        image = Image.new("RGBA", picture.size, _MATTE)
        image.alpha_composite(picture.convert("RGBA"))
        image = image.convert("RGB")
        image.thumbnail((_SIDE, _SIDE))
        colors, prompt = np.asarray(image, np.float32) / np.float32(255), self._prompter(image)

        steps = [(index + 0.5) / grid for index in range(grid)]
        offers = list(prompt([(x * image.width, y * image.height) for x in steps for y in steps]))
        objects, error = _choose(colors, offers)
        asked: _Points = []
        for _ in range(rounds):
            points = [point for point in _worst(error) if point not in asked][:_PROMPTS]
            asked += points
            offers += prompt(points)
            objects, error = _choose(colors, offers)
        return {f"Object {n}": _resized(mask, picture.size) for n, mask in enumerate(objects, 1)}

    def _prompter(self, image: Image.Image) -> Callable[[_Points], Iterator[Mask]]:
        """Encodes the picture once, for any number of prompts."""
        device = self._model.device
        with torch.inference_mode():
            pixels = self._processor(images=image, return_tensors="pt")["pixel_values"]
            embeddings = self._model.get_image_embeddings(pixels.to(device))

        def prompt(points: _Points) -> Iterator[Mask]:
            for start in range(0, len(points), _BATCH):
                batch = [[[list(point)] for point in points[start : start + _BATCH]]]
                inputs = self._processor(images=image, input_points=batch, return_tensors="pt")
                with torch.inference_mode():
                    places = inputs["input_points"].float().to(device)
                    answer = self._model(input_points=places, image_embeddings=embeddings)
                logits, quality = answer.pred_masks[0].cpu(), answer.iou_scores[0].cpu()
                sure, possible = ((logits > level).sum((-2, -1)) for level in (1, -1))
                good = logits[(quality > _QUALITY) & (sure > _STABILITY * possible)]
                if len(good):
                    # The first SAM pads the picture to a square, and SAM 2 stretches it.
                    sizes = {name: inputs[name] for name in inputs if name.endswith("_sizes")}
                    (masks,) = self._processor.post_process_masks([good[:, None]], **sizes)
                    yield from masks[:, 0].numpy()

        return prompt


def _choose(colors: _Colors, offers: list[Mask]) -> tuple[list[Mask], _Colors]:
    """The whole objects that lower the error, and the error that is left outside of them."""
    error = ((colors - colors.mean((0, 1))) ** 2).sum(2)
    objects, taken = [], np.zeros(error.shape, np.bool_)
    for mask in sorted(filter(np.any, offers), key=np.count_nonzero, reverse=True):
        if taken[mask].mean() > _NESTED:
            continue
        own = colors[mask]
        painted = ((own - own.mean(0)) ** 2).sum(1)
        if (error[mask] - painted).sum() > _IMPACT * error.size:
            error[mask] = painted
            if not _is_backdrop(mask):
                objects.append(mask)
                taken |= mask
    error[taken] = 0
    return objects, error


def _is_backdrop(mask: Mask) -> bool:
    inset = int(_INSET * min(mask.shape))
    border = [mask[inset], mask[-1 - inset], mask[:, inset], mask[:, -1 - inset]]
    return bool(np.concatenate(border).mean() > _BACKDROP)


def _worst(error: _Colors) -> _Points:
    """The middle of the error in each cell that is wrong, the worst first."""
    side, cells = -(-max(error.shape) // _CELLS), []
    for top in range(0, error.shape[0], side):
        for left in range(0, error.shape[1], side):
            cell = error[top : top + side, left : left + side]
            if cell.mean() > _RIGHT:
                wrong = np.argwhere(cell > cell.max() / 2)
                y, x = wrong[((wrong - wrong.mean(0)) ** 2).sum(1).argmin()]
                cells.append((cell.sum(), (float(left + x), float(top + y))))
    return [point for _, point in sorted(cells, reverse=True)]


def _resized(mask: Mask, size: tuple[int, int]) -> Mask:
    smooth = Image.fromarray(mask).convert("L").resize(size, Image.Resampling.BILINEAR)
    return np.asarray(smooth) > 127
