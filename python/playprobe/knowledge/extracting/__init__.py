"""Hand-written extractors, which turn episodes into triples. See docs/how-to/extractors.md."""

from playprobe.knowledge.extracting.extractor import TYPES, Extracted, Extractor, Triple
from playprobe.knowledge.extracting.loading import load_extractor
from playprobe.knowledge.extracting.running import extract

__all__ = ["TYPES", "Extracted", "Extractor", "Triple", "extract", "load_extractor"]
