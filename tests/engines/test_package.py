"""The npm package, as installed from its tarball, without a browser."""
import gzip
import json
import re
import shutil

import pytest
from browser import NODE, PACKAGES, ROOT, empty_project, new_project, output_of

CHANGES = {"threejs": ["same but for names", "no function", "no loop"],
           "threejs_nodes": ["same but for the table's place", "no half width"],
           "babylon": ["same but for names", "no WGSL function", "too late"],
           "playcanvas": ["same but for a constant", "no coat in WGSL"]}


@pytest.fixture
def project():
    return new_project({name: name for name in PACKAGES.values()})


@pytest.mark.parametrize("driver, change", [(driver, change) for driver in CHANGES for change in CHANGES[driver]])
def test_another_version_is_patched_or_left_working(project, driver, change):
    shutil.copy(NODE / "engines/refusals.js", project)
    result = json.loads(output_of("node", "refusals.js", driver, change, cwd=project))
    first = result["first"]
    if change.startswith("same"):
        assert first == {"installed": True, "changed": True} and result["warnings"] == []
    else:
        assert not first["installed"] and not first["changed"] and result["hasTable"]
        assert result["warnings"] == [f"ltcfit: area lights keep the engine's own shading, because {first['reason']}."]
    assert result["again"] == {**first, "changed": False}


def test_the_basic_entry_is_small_and_holds_nothing_unused(project):
    (project / "main.js").write_text('export { installAreaLights } from "ltcfit/three";')
    bundle = output_of(NODE / "node_modules/.bin/esbuild", "main.js", "--bundle", "--minify", "--format=esm",
                       "--external:three", cwd=project)
    print("minified and gzipped:", size := len(gzip.compress(bundle.encode())))
    assert size <= 20_000
    assert "ltcfit_rect(" in bundle and "ltcfit_disk(" not in bundle and "vec3f" not in bundle


@pytest.mark.parametrize("entry", ["three", "three/webgpu"])
@pytest.mark.parametrize("feature, name, code", [("shapes", "DiskLight", "ltcfit_disk("),
                                                 ("shapes", "TubeLight", "ltcfit_tube("),
                                                 ("pictures", "PictureLight", "ltcfit_tap(")])
def test_a_further_light_brings_only_its_own_shader_code(project, entry, feature, name, code):
    (project / "main.js").write_text(f'export {{ {name} }} from "ltcfit/{entry}/{feature}";')
    bundle = output_of(NODE / "node_modules/.bin/esbuild", "main.js", "--bundle", "--minify", "--format=esm",
                       "--external:three", cwd=project)
    print(entry, name, "minified and gzipped:", len(gzip.compress(bundle.encode())))
    assert [each for each in ("ltcfit_disk(", "ltcfit_tube(", "ltcfit_tap(") if each in bundle] == [code]


@pytest.mark.parametrize("language", ["glsl", "wgsl"])
def test_no_loop_over_lobes_is_left_to_the_compiler(language):
    script = f"""import * as all from "./{language}.js"; import {{ link }} from "./patch.js";
                 console.log(link(Object.values(all)));"""
    code = output_of("node", "--input-type=module", "-e", script, cwd=ROOT / "data/web/lib")
    assert "k=0;" in code and "<LTCFIT_LOBES;" not in code and "k<1;" not in code
    assert not re.search(r"\.schlick\b(?!=)|\.lobe\[[a-z]", code)


def test_type_declarations(project):
    for target in PACKAGES:
        shutil.copytree(ROOT / "data/web" / target, project / target)
    for name, modules in {"package": ["ltcfit/three", "ltcfit/three/webgpu", "ltcfit/babylon", "ltcfit/playcanvas"],
                          "copied": ["./threejs/area-lights.js", "./threejs/area-lights-webgpu.js",
                                     "./babylon/area-lights.js", "./playcanvas/area-lights.js"]}.items():
        (project / f"{name}.ts").write_text("""
            import { installAreaLights as webgl } from "%s";
            import { installAreaLights as webgpu } from "%s";
            import { installAreaLights as babylon } from "%s";
            import { installAreaLights as playcanvas } from "%s";
            declare const app: import("playcanvas").Application;
            for (const result of [webgl(), webgpu(), babylon(), playcanvas(app, { stockRoughness: true })]) {
                if (!result.installed) result.reason.length;
                // @ts-expect-error
                result.reason.length;
            }
            // @ts-expect-error
            playcanvas();
            // @ts-expect-error
            webgl(app);""" % tuple(modules))
    output_of(NODE / "node_modules/.bin/tsc", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext",
              "package.ts", "copied.ts", cwd=project)


def test_the_further_lights_have_types(project):
    """These few lines stand in for @types/three, which users of TypeScript have."""
    shutil.copytree(ROOT / "data/web/threejs", project / "threejs")
    (project / "three.d.ts").write_text("""declare module "three" {
        type ColorRepresentation = number;
        class BufferGeometry {} class MeshBasicMaterial {} class Texture { isTexture: true }
        class RectAreaLight { width: number } class Mesh<G, M> { geometry: G; material: M } }""")
    starts = ("ltcfit/three/%s", "ltcfit/three/webgpu/%s",
              "./threejs/area-lights-%s.js", "./threejs/area-lights-webgpu-%s.js")
    for i, start in enumerate(starts):
        (project / f"{i}.ts").write_text("""
            import { DiskLight, SphereLight, TubeLight } from "%s";
            import { AreaLightHelper, PictureLight } from "%s";
            new AreaLightHelper(new TubeLight(0xffffff, 1, new SphereLight().radius)).light.width;
            // @ts-expect-error
            new DiskLight().length;
            // @ts-expect-error
            new PictureLight().map = "film.mp4";""" % (start % "shapes", start % "pictures"))
    output_of(NODE / "node_modules/.bin/tsc", "--noEmit", "--strict", "--module", "nodenext", "three.d.ts",
              *(f"{i}.ts" for i in range(len(starts))), cwd=project)


def test_it_has_the_commands_version_and_its_papers(ltcfit):
    package = empty_project() / "node_modules/ltcfit"
    assert json.loads((package / "package.json").read_text())["version"] in ltcfit("--version").stdout.split()
    assert (package / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    assert "installAreaLights" in (package / "README.md").read_text()
    assert not any((package / target).exists() for target in PACKAGES)
