"""The manual's references name all that the C++ library and the Python module offer."""

import inspect
import re
from pathlib import Path

import pytest

import kinelab

ROOT = Path(__file__).parents[2]


def words_in_code(text):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", text))))


def without_nested(text, opening, closing):
    """Empties every pair of these brackets."""
    depth, kept = 0, []
    for letter in text:
        depth -= letter == closing
        if depth == 0:
            kept.append(letter)
        depth += letter == opening
    return "".join(kept)


def declarations(source):
    """Each declaration of one scope, as its text before any body, and that body."""
    depth, parentheses, head, body = 0, 0, "", ""
    for letter in source:
        if depth == 0:
            parentheses += (letter == "(") - (letter == ")")
        if parentheses == 0:
            depth += (letter == "{") - (letter == "}")
        if depth > 0:
            body += letter
        elif parentheses > 0 or letter not in ";}":
            head += letter
        elif letter == ";" or re.search(r"\)[\w\s]*$|^\s*namespace", head):
            yield head, body[1:]
            head, body = "", ""


def public_names(source, with_data, is_public=True):
    """The types, functions and constants that C++ source declares, and data members if they are wanted."""
    for head, body in declarations(re.sub(r"(?m)//.*|^#.*|template <[^>]*>", "", source)):
        if label := re.match(r"\s*(public|private|protected):", head):
            is_public, head = label[1] == "public", head[label.end() :]
        if not is_public or re.search(r"\boperator\b|using \w+::", head):
            continue
        if re.match(r"\s*namespace", head):
            yield from public_names(body, with_data)
        elif kind := re.match(r"\s*(enum class|enum|struct|class|using) (\w+)", head):
            if body or kind[1] not in ("struct", "class"):
                yield kind[2]
            if kind[1] in ("struct", "class"):
                yield from public_names(body, with_data, is_public=kind[1] == "struct")
        else:
            plain = without_nested(without_nested(head, "(", ")"), "<", ">")
            if function := re.match(r"[^=]*?(\w+)\(", plain):
                yield function[1]
            elif with_data or "constexpr" in plain:
                yield from re.findall(r"(\w+)(?:\[\])?\s*(?:=[^,]*)?(?:,|$)", plain)


@pytest.mark.parametrize("header", sorted(ROOT.glob("include/kinelab/*.hpp")), ids=lambda path: path.name)
def test_the_cpp_reference_has_every_public_name(header):
    source = header.read_text()
    names = set(public_names(source, with_data=True))
    for included in re.findall(r'#include "(.*?)"', source):
        names.update(public_names((ROOT / included).read_text(), with_data=False))
    page = (ROOT / "docs" / "library-reference.md").read_text()
    section = page.partition(f"\n## `<kinelab/{header.name}>`\n")[2].partition("\n## ")[0]
    assert names
    assert sorted(names - words_in_code(section)) == []


def test_the_reading_of_headers_finds_what_is_public():
    source = """
        namespace n {
        struct Hidden;
        enum class Id : int {};
        struct A { float b = 1, c{2}; std::map<int, int> d; int e(int f = {}) const { return 1; } };
        class G { int h; public: G(); void i(); private: void j(); };
        inline constexpr float k = f(1, 2);
        }
    """
    assert set(public_names(source, with_data=True)) == {"Id", "A", "b", "c", "d", "e", "G", "i", "k"}


def test_the_python_reference_has_every_public_name_and_argument():
    names = {name for name in vars(kinelab) if not name.startswith("_")}
    offered = [getattr(kinelab, name) for name in names]
    for owner in (kinelab.Simulation, kinelab.Convergence):
        members = {name: member for name, member in vars(owner).items() if not name.startswith("_")}
        names.update(members)
        offered += members.values()
    for function in filter(inspect.isfunction, offered):
        names.update(set(inspect.signature(function).parameters) - {"self"})
    section = (ROOT / "docs" / "python.md").read_text().partition("\n## Reference\n")[2].partition("\n## ")[0]
    assert sorted(names - words_in_code(section)) == []
