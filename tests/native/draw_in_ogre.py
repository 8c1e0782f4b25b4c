"""Draws scenes with Ogre's Cook-Torrance shader: draw_in_ogre.py PLUGINS MEDIA JOB.json PICTURES.json.

This runs in the Python that Ogre's package was built for. A surface is one point for each pixel."""
import json
import math
import struct
import sys
from pathlib import Path

import Ogre
import Ogre.Bites
import Ogre.RTShader

GAMMA = 2.2  # that the shader applies to its result


def start(plugins, media):
    root = Ogre.Root("", "", "ogre.log")
    root.loadPlugin(str(next(plugins.glob("RenderSystem_GL3Plus.so*"))))
    root.setRenderSystem(root.getAvailableRenderers()[0])
    root.initialise(False)
    root.createRenderWindow("window", 16, 16, False)
    resources = Ogre.ResourceGroupManager.getSingleton()
    for part in "Main", "RTShaderLib":
        resources.addResourceLocation(str(media / part), "FileSystem", Ogre.RGN_INTERNAL)
    resources.addResourceLocation(".", "FileSystem", Ogre.RGN_DEFAULT)
    Ogre.RTShader.ShaderGenerator.initialize()
    resources.initialiseAllResourceGroups()
    return root


def material_script(name, color, roughness, metalness):
    return f"""material {name} {{ technique {{ pass {{
        diffuse {" ".join(str(value ** (1 / GAMMA)) for value in color)}
        specular {roughness} {metalness} 0 0
        rtshader_system {{
            lighting_stage metal_roughness
        }}
    }} }} }}\n"""


def placed(manager, thing, position, x, y):
    """A light or a camera, which looks down its z axis."""
    x, y = Ogre.Vector3(*x).normalisedCopy(), Ogre.Vector3(*y).normalisedCopy()
    node = manager.getRootSceneNode().createChildSceneNode(position, Ogre.Quaternion(x, y, x.crossProduct(y)))
    node.attachObject(thing)


def draw(root, scene, material):
    manager, generator = root.createSceneManager(), Ogre.RTShader.ShaderGenerator.getSingleton()
    generator.addSceneManager(manager)
    camera = manager.createCamera("camera")
    camera.setNearClipDistance(0.01)
    camera.setFOVy(math.radians(scene["fov"]))
    camera.setAspectRatio(scene["width"] / scene["height"])
    placed(manager, camera, scene["eye"], scene["right"], scene["up"])

    (rectangle,) = scene["lights"]
    light = manager.createLight(Ogre.Light.LT_RECTLIGHT)
    light.setSourceSize(2 * math.hypot(*rectangle["v"]), 2 * math.hypot(*rectangle["u"]))
    light.setDiffuseColour(0.25, 0.25, 0.25)  # Ogre multiplies a rectangle's light by 4
    placed(manager, light, rectangle["center"], rectangle["v"], rectangle["u"])

    surface = manager.createManualObject()
    surface.begin(material, Ogre.RenderOperation.OT_POINT_LIST)
    for point, normal in zip(scene["points"], scene["normals"]):
        surface.position(*point)
        surface.normal(*normal)
    surface.end()
    manager.getRootSceneNode().attachObject(surface)

    width, height = scene["width"], scene["height"]
    texture = Ogre.TextureManager.getSingleton().createManual(
        material, Ogre.RGN_DEFAULT, Ogre.TEX_TYPE_2D, width, height, 1, 0, Ogre.PF_FLOAT32_RGBA, Ogre.TU_RENDERTARGET)
    target = texture.getBuffer().getRenderTarget()
    target.addViewport(camera).setMaterialScheme(Ogre.MSN_SHADERGEN)
    target.update()
    target.update()  # the first frame only tells the shader generator of the light
    data = bytearray(16 * width * height)
    box = Ogre.PixelBox(width, height, 1, Ogre.PF_FLOAT32_RGBA, data)
    target.copyContentsToMemory(box, box)
    return [[value ** GAMMA for value in struct.unpack_from("3f", data, 16 * (row * width + column))]
            for row, column in scene["pixels"]]


def main(plugins, media, job, output):
    shots = [(scene, material) for scene in json.loads(job.read_text()) for material in scene["materials"]]
    Path("scenes.material").write_text("".join(material_script(f"shot{number}", **material)
                                               for number, (_, material) in enumerate(shots)))
    root = start(plugins, media)
    resolver = Ogre.Bites.SGTechniqueResolverListener(Ogre.RTShader.ShaderGenerator.getSingleton())
    Ogre.MaterialManager.getSingleton().addListener(resolver)
    output.write_text(json.dumps([draw(root, scene, f"shot{number}") for number, (scene, _) in enumerate(shots)]))
    Ogre.MaterialManager.getSingleton().removeListener(resolver)
    Ogre.RTShader.ShaderGenerator.destroy()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
