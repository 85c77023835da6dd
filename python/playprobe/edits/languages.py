"""What splitting needs to know of each grammar. A new language is one more entry here."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module

import tree_sitter


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True)
class Language:
    """Each set holds node types of the grammar."""

    grammar: str  # As in the package `tree_sitter_<grammar>`.
    blocks: frozenset[str] = frozenset()  # They hold statements.
    tables: frozenset[str] = frozenset()  # They hold entries between commas.
    arguments: frozenset[str] = frozenset()  # Tables only where they take several lines.
    functions: frozenset[str] = frozenset()
    classes: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    strings: frozenset[str] = frozenset()
    elif_word: str = "else if"
    is_indented: bool = False
    is_data: bool = False
    has_macros: bool = False  # Sound code may then fail to parse in places.


FUTURE = "future_import_statement"

PYTHON = Language(
    "python",
    blocks=_set("block"),
    tables=_set("dictionary list set"),
    arguments=_set("argument_list tuple"),
    functions=_set("function_definition"),
    classes=_set("class_definition"),
    imports=_set("import_statement import_from_statement future_import_statement"),
    strings=_set("string concatenated_string"),
    elif_word="elif",
    is_indented=True,
)
GDSCRIPT = Language(
    "gdscript",
    blocks=_set("body class_body match_body"),
    tables=_set("dictionary array enumerator_list"),
    arguments=_set("arguments"),
    functions=_set("function_definition constructor_definition"),
    classes=_set("class_definition"),
    strings=_set("string string_name node_path get_node"),
    elif_word="elif",
    is_indented=True,
)
_C = {
    "blocks": _set("compound_statement declaration_list field_declaration_list"),
    "tables": _set("initializer_list enumerator_list"),
    "arguments": _set("argument_list"),
    "functions": _set("function_definition"),
    "classes": _set("class_specifier struct_specifier"),
    "imports": _set("preproc_include"),
    "strings": _set("string_literal raw_string_literal char_literal system_lib_string"),
}
C = Language("c", has_macros=True, **_C)  # type: ignore[arg-type]
CPP = Language("cpp", has_macros=True, **_C)  # type: ignore[arg-type]
C_SHARP = Language(
    "c_sharp",
    blocks=_set("block declaration_list switch_body"),
    tables=_set("initializer_expression enum_member_declaration_list collection_expression"),
    arguments=_set("argument_list"),
    functions=_set("method_declaration constructor_declaration local_function_statement")
    | _set("property_declaration"),
    classes=_set("class_declaration struct_declaration record_declaration"),
    imports=_set("using_directive"),
    strings=_set("string_literal verbatim_string_literal raw_string_literal character_literal"),
    has_macros=True,
)
JAVASCRIPT = Language(
    "javascript",
    blocks=_set("statement_block class_body switch_body"),
    tables=_set("object array"),
    arguments=_set("arguments"),
    functions=_set("function_declaration function_expression arrow_function method_definition")
    | _set("generator_function_declaration"),
    classes=_set("class_declaration"),
    imports=_set("import_statement"),
    strings=_set("string"),
)
LUA = Language(
    "lua",
    blocks=_set("block"),
    tables=_set("table_constructor"),
    arguments=_set("arguments"),
    functions=_set("function_declaration function_definition"),
    strings=_set("string"),
    elif_word="elseif",
)
JSON = Language("json", tables=_set("object array"), strings=_set("string"), is_data=True)
YAML = Language(
    "yaml",
    blocks=_set("block_mapping block_sequence"),
    tables=_set("flow_mapping flow_sequence"),
    strings=_set("double_quote_scalar single_quote_scalar string_scalar block_scalar"),
    is_indented=True,
    is_data=True,
)
TOML = Language(
    "toml", tables=_set("inline_table array"), strings=_set("string quoted_key"), is_data=True
)
ROWS = Language("", is_data=True)  # Any other text, read by line.

BY_SUFFIX = {
    suffix: language
    for language, suffixes in (
        (PYTHON, ".py .pyw"),
        (GDSCRIPT, ".gd"),
        (C, ".c"),
        (CPP, ".cc .cpp .cxx .h .hh .hpp .hxx .inl .inc"),
        (C_SHARP, ".cs"),
        (JAVASCRIPT, ".js .mjs .cjs .jsx"),
        (LUA, ".lua"),
        (JSON, ".json"),
        (YAML, ".yaml .yml"),
        (TOML, ".toml"),
    )
    for suffix in suffixes.split()
}


@cache
def grammar(language: Language) -> tree_sitter.Language:
    return tree_sitter.Language(import_module(f"tree_sitter_{language.grammar}").language())
