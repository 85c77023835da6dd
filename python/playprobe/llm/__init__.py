"""An optional language model, whose every proposal is checked before use. See docs/llm.md."""

from playprobe.llm.advice import Advice, advise
from playprobe.llm.call_log import RoleStats
from playprobe.llm.client import Client
from playprobe.llm.errors import LlmError
from playprobe.llm.graph_tools import GraphTools
from playprobe.llm.messages import Message, conversation
from playprobe.llm.opening import open_llm
from playprobe.llm.roles.extractor import extract_triples
from playprobe.llm.roles.impact import infer_impact
from playprobe.llm.roles.note_reader import NoteReading, read_note
from playprobe.llm.roles.writer import WrittenTest, write_test

__all__ = [
    "Advice",
    "Client",
    "GraphTools",
    "LlmError",
    "Message",
    "NoteReading",
    "RoleStats",
    "WrittenTest",
    "advise",
    "conversation",
    "extract_triples",
    "infer_impact",
    "open_llm",
    "read_note",
    "write_test",
]
