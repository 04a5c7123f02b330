"""Reduces the output of abidw to the public interface, in a stable order and without paths.

Usage: public_abi.py [BASELINE] <ABIDW_OUTPUT

With a baseline, fields appended to extensible structs since then are dropped as well.

abidw's own filters do not work here: it matches public headers by base name, which private headers
share, and a suppression for appended fields would hide other changes to the same struct.
"""

import re
import sys
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Allocated only by the library and returned by pointer, never in arrays, so they may grow.
LIBRARY_ALLOCATED = {
    "dmg_atlas_page",
    "dmg_cache_stats",
    "dmg_commit",
    "dmg_counters",
    "dmg_draw",
    "dmg_egl_stats",
    "dmg_layer_reading",
    "dmg_paint_stats",
    "dmg_plan",
    "dmg_surface_state",
    "dmg_wlr_counters",
}
OPAQUE_PREFIXES = ("dmg_", "wlr_", "_IO_")
PUBLIC_PATH = re.compile(r"(^|/)include/damage/[^/]+$")


def field_names(struct: Element) -> list[str]:
    return [field.get("name", "") for field in struct.findall("data-member/var-decl")]


def hide_private_structs(corpus: Element) -> None:
    """Those of wlroots and stdio too, which the headers only point to."""
    for struct in list(corpus.iter("class-decl")):
        name = struct.get("name", "")
        if name.startswith(OPAQUE_PREFIXES) and not PUBLIC_PATH.search(struct.get("filepath", "")):
            identity = struct.attrib["id"]
            struct.clear()
            struct.attrib.update(
                {"name": name, "is-struct": "yes", "is-declaration-only": "yes", "id": identity}
            )


def drop_appended_fields(corpus: Element, baseline: Element) -> None:
    released = {s.get("name"): s for s in baseline.iter("class-decl") if field_names(s)}
    for struct in list(corpus.iter("class-decl")):
        name, fields = struct.get("name", ""), field_names(struct)
        sized = name.startswith("dmg_") and fields[:1] == ["size"]
        if name not in released or not (sized or name in LIBRARY_ALLOCATED):
            continue
        old = field_names(released[name])
        if len(fields) <= len(old) or fields[: len(old)] != old:
            continue
        old_size = released[name].attrib["size-in-bits"]
        appended = struct.findall("data-member")[len(old) :]
        # An older program's tail padding is uninitialised, yet lies within the size that it passes.
        if sized and int(appended[0].attrib["layout-offset-in-bits"]) < int(old_size):
            sys.exit(f"abi: {name}.{fields[len(old)]} starts in the padding of the released struct")
        for member in appended:
            struct.remove(member)
        struct.set("size-in-bits", old_size)


def references(element: Element) -> Iterator[str]:
    for part in element.iter():
        yield from (value for key, value in part.items() if key in ("type-id", "naming-typedef-id"))


def keep_reachable(corpus: Element) -> None:
    """Merges the translation units into one, of the exported functions and the types they use."""
    # Newer releases of abidw list what the library imports as well.
    for section in [part for part in corpus if part.tag.startswith("undefined-")]:
        corpus.remove(section)
    symbols = corpus.findall("*/elf-symbol")
    names = {symbol.get("name") for symbol in symbols}
    units = corpus.findall("abi-instr")
    types: dict[str, Element] = {}
    exported: dict[str, Element] = {}
    for item in (item for unit in units for item in unit):
        if "elf-symbol-id" in item.attrib:
            if item.get("name") in names:
                exported[item.attrib["elf-symbol-id"]] = item
        elif "id" in item.attrib and len(types.get(item.attrib["id"], ())) == 0:
            types[item.attrib["id"]] = item

    if not symbols or len(exported) != len(symbols):
        sys.exit(f"abi: debug information describes {len(exported)} of {len(symbols)} symbols")

    functions = [exported[name] for name in sorted(exported)]
    kept: dict[str, Element] = {}
    pending = list(functions)
    while pending:
        for identity in references(pending.pop()):
            if identity in types and identity not in kept:
                kept[identity] = types[identity]
                pending.append(types[identity])

    for unit in units:
        corpus.remove(unit)
    merged = ElementTree.SubElement(corpus, "abi-instr", {**units[0].attrib, "path": "public"})
    merged.extend([kept[identity] for identity in sorted(kept)] + functions)


def name_base_types(corpus: Element) -> None:
    """abidw's ids for the integer types collide, and it resolves that differently in each run."""
    ids = {t.attrib["id"]: t.attrib["name"].replace(" ", "-") for t in corpus.iter("type-decl")}
    for element in corpus.iter():
        for key in ("id", "type-id"):
            if element.get(key) in ids:
                element.set(key, ids[element.attrib[key]])


def declarations(corpus: Element) -> dict[str, str]:
    """Maps each function and struct member to its type, spelled with typedefs and qualifiers."""
    types = {item.attrib["id"]: item for item in corpus.findall("abi-instr/*[@id]")}

    def signature(function: Element) -> str:
        *parameters, result = (spell(part) for part in function if "type-id" in part.attrib)
        return f"{result} ({', '.join(parameters)})"

    def spell(user: Element) -> str:
        item = types[user.attrib["type-id"]]
        if "name" in item.attrib:
            return item.attrib["name"]
        if item.tag == "function-type":
            return signature(item)
        if item.tag == "qualified-type-def":
            return " ".join([spell(item), *(q for q in ("const", "volatile") if item.get(q))])
        return spell(item) + (" *" if item.tag == "pointer-type-def" else " []")

    found = {f.attrib["name"]: signature(f) for f in corpus.iter("function-decl")}
    for struct in corpus.iter("class-decl"):
        if struct.attrib["name"].startswith("dmg_"):
            for field in struct.findall("data-member/var-decl"):
                found[f"{struct.attrib['name']}.{field.attrib['name']}"] = spell(field)
    return found


def check_source_compatibility(corpus: Element, baseline: Element) -> None:
    """abidiff accepts a renamed member or a lost const, which break programs when they compile."""
    now = declarations(corpus)
    for name, before in declarations(baseline).items():
        if now.get(name) != before:
            sys.exit(f"abi: {name} was {before}, and is now {now.get(name, 'gone')}")


def main() -> None:
    corpus = ElementTree.parse(sys.stdin).getroot()
    hide_private_structs(corpus)
    name_base_types(corpus)
    baseline = ElementTree.parse(sys.argv[1]).getroot() if len(sys.argv) > 1 else None
    if baseline is not None:
        drop_appended_fields(corpus, baseline)
    keep_reachable(corpus)
    if baseline is not None:
        check_source_compatibility(corpus, baseline)
    for element in corpus.iter():
        for place in ("filepath", "line", "column"):
            element.attrib.pop(place, None)
    ElementTree.indent(corpus)
    print(ElementTree.tostring(corpus, encoding="unicode"))


if __name__ == "__main__":
    main()
