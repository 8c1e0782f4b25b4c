#!/usr/bin/env python3
"""shader_to_cpp.py OUTPUT SOURCE...: write data/shaders as the C++ classes Lean and Exact.

This fills in the templates as src/codegen does, and changes only what C++ spells otherwise.
src/light/shader.cpp has the names that the variables below refer to.
"""
import re
import sys
from pathlib import Path

# What a written shader fixes for its tables, the library reads from the material.
VARIABLES = {
    **dict.fromkeys(["anisotropic_point", "two_lobes", "second_lobe", "rect", "disk", "sphere", "tube", "polygon",
                     "textured", "sampling"], "yes"),
    "lobes": "LTCFIT_MAX_LOBES",
    "own_lobes": "material.lobe_count",
    "samples": "material.samples",
    "horizon": "material.horizon",
    "traits": "return traits_of(material);",
    "brdf_calls": "(void)table; return read_brdf(material, view, light, alpha);",
    "is_schlick": "!ltc_has_own_fresnel(material.brdf.model)",
    "own_fresnels": "fresnel = own_fresnel(material.brdf.model, v_dot_h, surface.head_on, fresnel);",
    "loss": "series_at(ltc_loss_series, x, r)",
    "mean_loss": "series_at(ltc_mean_loss_series, x, r)",
}


def expand(source: str, variables: dict[str, str]) -> str:
    """Keeps every line's number, so that the compiler's messages point into the shader."""
    kept: list[bool] = []
    lines = []
    for line in source.replace("[${own_lobes}]", "[LTC_LOBES]").splitlines():
        if line.startswith("@if "):
            kept.append(line[4:] in variables)
        elif line.startswith("@else"):
            kept[-1] = not kept[-1]
        elif line.startswith("@end"):
            kept.pop()
        lines.append(line.partition("//")[0] if all(kept) and not line.startswith("@") else "")
    return re.sub(r"\$\{(\w+)\}", lambda found: variables.get(found[1], ""), "\n".join(lines))


def shapes_in(code: str) -> list[dict[str, str]]:
    """The variables of each shape, from the declaration of its cover."""
    covers = re.findall(r"^vec4 ltc_(\w+)_cover\(LtcSpace space,\s+([^)]*)\)", code, re.M)
    return [{"shape_name": name, "shape_parameters": " ".join(parameters.split()),
             "shape_arguments": ", ".join(re.findall(r"\w+ (\w+)", parameters))} for name, parameters in covers]


def as_cpp(code: str) -> str:
    members = re.findall(r"(\w+)(?:\[\w+\])?;", "".join(re.findall(r"^struct \w+ \{[^}]*", code, re.M)))

    def swizzle(found: re.Match[str]) -> str:
        indices = ["xyzwrgba".index(letter) % 4 for letter in found[1]]
        if found[1] in members:
            return found[0]
        return "." + "xyzw"[indices[0]] if len(indices) == 1 else f".swizzle<{str(indices)[1:-1]}>()"

    for pattern, replacement in [
        (r"^LtcSurface ltc_surface\([\s\S]*?^\}", ""),  # the library has looked the lobes up
        (r"(LTC_MAX_VERTICES = )\d+", r"\1LTCFIT_MAX_VERTICES"),
        (r"\b(highp|mediump|lowp) ", ""),
        (r"(?<![\w.])((\d+\.\d*|\.\d+)(e[-+]?\d+)?|\d+e[-+]?\d+)\b", r"\1f"),
        (r"^(Ltc\w+ ltc_)", r"[[gnu::always_inline]] \1"),  # so that structs are not copied
        (r"^const ", "static constexpr "),
        # A struct is passed by reference, unless the function assigns to it.
        (r"\b(Ltc\w+) (\w+)(?=[,)])(?!(?:(?!^\})[\s\S])*?^ +\2\b[\w.\[\]]* [-+*/]?= )", r"const \1 &\2"),
    ]:
        code = re.sub(pattern, replacement, code, flags=re.M)
    return re.sub(r"(?<=[\w)\]])\.([xyzw]{1,4}|[rgba]{1,4})\b", swizzle, code)


def class_of(name: str, sources: list[Path], variables: dict[str, str]) -> str:
    code = ""
    for path in sources:
        source = path.read_text()
        for shape in shapes_in(code) if "${shape_name}" in source else [{}]:
            code += f'#line 1 "{path.as_posix()}"\n{expand(source, variables | shape)}\n'
    return f"struct {name} {{\nconst ltc_material &material;\n{as_cpp(code)}}};\n"


def main(output: Path, sources: list[Path]) -> None:
    classes = class_of("Lean", sources, VARIABLES) + class_of("Exact", sources, VARIABLES | {"exact": "yes"})
    # A function may leave unused what another variant needs.
    output.write_text(f"// NOLINTBEGIN(misc-unused-parameters)\n{classes}// NOLINTEND(misc-unused-parameters)\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
