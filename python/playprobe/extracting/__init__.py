"""Hand-written extractors, which turn episodes into triples. See docs/extractors.md."""

from playprobe.extracting.extractor import TYPES, Extracted, Extractor, Triple
from playprobe.extracting.loading import load_extractor
from playprobe.extracting.running import extract

__all__ = ["TYPES", "Extracted", "Extractor", "Triple", "extract", "load_extractor"]
