"""Generated Godot and Unity projects. One of size 1 has three levels of 500 objects, and 40 materials with textures."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from generated import write_png, write_terrain

LEVELS = 3
OBJECTS = 500
MATERIALS = 40
MATERIALS_A_SHADER = 8


@dataclass(frozen=True)
class Game:
    folder: Path
    level: Path
    material: Path  # One that every level draws.


def place(index: int, count: int) -> tuple[float, float]:
    """On a square of ground in front of the camera."""
    side = int(count ** 0.5)
    return 1.5 * (index % side - side / 2), 1.5 * (index // side)


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def godot_level(size: int) -> str:
    materials = range(MATERIALS * size)
    lines = ["[gd_scene format=3]"]
    lines += [f'[ext_resource type="Material" path="res://art/{i}.tres" id="m{i}"]\n'
              f'[ext_resource type="PackedScene" path="res://art/{i}.glb" id="p{i}"]' for i in materials]
    lines += ['[sub_resource type="BoxMesh" id="box"]', '[node name="Level" type="Node3D"]',
              '[node name="Eye" type="Camera3D" parent="."]\nposition = Vector3(0, 4, 6)',
              '[node name="Sun" type="DirectionalLight3D" parent="."]\nrotation = Vector3(-1, 0.5, 0)\n'
              "shadow_enabled = true"]
    for i in range(OBJECTS * size):
        x, away = place(i, OBJECTS * size)
        kind = i // 2 % len(materials)
        lines.append(f'[node name="n{i}" parent="." instance=ExtResource("p{kind}")]\nscale = Vector3(0.1, 0.1, 0.1)'
                     if i % 2 else f'[node name="n{i}" type="MeshInstance3D" parent="."]\nmesh = SubResource("box")\n'
                     f'material_override = ExtResource("m{kind}")')
        lines.append(f"position = Vector3({x}, 0, {-away})")
    return "\n".join(lines) + "\n"


def godot(folder: Path, size: int) -> Game:
    write(folder / "project.godot", 'config_version=5\n[application]\nrun/main_scene="res://0.tscn"\n'
          '[rendering]\nrenderer/rendering_method="mobile"\n')
    for i in range(MATERIALS * size):
        shader = i // MATERIALS_A_SHADER
        write(folder / f"art/{shader}.gdshader",
              "shader_type spatial;\nuniform sampler2D image : source_color;\n"
              f"void fragment() {{ ALBEDO = texture(image, UV * {shader + 1}.0).rgb; }}\n")
        write_png(folder / f"art/{i}.png", 256, i)
        write_terrain(folder / f"art/{i}.glb", 200, i)
        write(folder / f"art/{i}.tres",
              '[gd_resource type="ShaderMaterial" format=3]\n'
              f'[ext_resource type="Shader" path="res://art/{shader}.gdshader" id="1"]\n'
              f'[ext_resource type="Texture2D" path="res://art/{i}.png" id="2"]\n'
              '[resource]\nshader = ExtResource("1")\nshader_parameter/image = ExtResource("2")\n')
    for level in range(LEVELS):
        write(folder / f"{level}.tscn", godot_level(size))
    scenes = ", ".join(f'"res://{level}.tscn"' for level in range(LEVELS))
    write(folder / "levels.gd", f"extends Node\nconst LEVELS = [{scenes}]\n")
    with (folder / "project.godot").open("a") as settings:
        settings.write('[autoload]\nLevels="*res://levels.gd"\n')
    return Game(folder, folder / "0.tscn", folder / "art/0.tres")


UNITY_SHADER = """Shader "Tiled%d" { Properties { _MainTex ("Texture", 2D) = "white" {} } SubShader { Pass { HLSLPROGRAM
#pragma vertex place
#pragma fragment shade
float4x4 unity_MatrixVP, unity_ObjectToWorld;
sampler2D _MainTex;
float4 place(float4 at : POSITION, inout float2 uv : TEXCOORD0) : SV_POSITION {
    return mul(unity_MatrixVP, mul(unity_ObjectToWorld, at));
}
half4 shade(float2 uv : TEXCOORD0) : SV_Target { return tex2D(_MainTex, uv * %d); }
ENDHLSL } } }
"""


def guid(kind: str, number: int) -> str:
    return f"{kind}{number:031x}"


def unity_object(number: int, kind: str, fields: str) -> str:
    return f"--- !u!1 &{number}\n{kind}:\n{fields}"


def unity_entity(number: int, position: str, *components: tuple[str, str]) -> str:
    parts = [("Transform", f"  m_LocalPosition: {{{position}}}\n  m_Father: {{fileID: 0}}\n"), *components]
    return unity_object(number, "GameObject", f"  m_Name: n{number}\n  m_IsActive: 1\n") + "".join(
        unity_object(number + 1 + i, kind, f"  m_GameObject: {{fileID: {number}}}\n{fields}")
        for i, (kind, fields) in enumerate(parts))


def unity_level(size: int) -> str:
    text = ["%YAML 1.1\n", unity_entity(1, "x: 0, y: 4, z: -6", ("Camera", "  field of view: 60\n"))]
    for i in range(OBJECTS * size):
        x, away = place(i, OBJECTS * size)
        mesh = 10207 if i % 2 else 10202
        text.append(unity_entity(
            10 * i + 10, f"x: {x}, y: 0, z: {away}",
            ("MeshFilter", f"  m_Mesh: {{fileID: {mesh}, guid: 0000000000000000e000000000000000}}\n"),
            ("MeshRenderer", f"  m_Materials:\n  - {{fileID: 2100000, guid: {guid('c', i % (MATERIALS * size))}}}\n")))
    return "".join(text)


def unity(folder: Path, size: int) -> Game:
    def asset(name: str, identity: str, importer: str = "") -> Path:
        write(folder / f"Assets/{name}.meta", f"fileFormatVersion: 2\nguid: {identity}\n{importer}")
        return folder / "Assets" / name

    write(folder / "ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1\n")
    scenes = "".join(f"  - enabled: 1\n    path: Assets/{level}.unity\n" for level in range(LEVELS))
    write(folder / "ProjectSettings/EditorBuildSettings.asset",
          unity_object(1, "EditorBuildSettings", f"  m_Scenes:\n{scenes}"))
    for i in range(MATERIALS * size):
        shader = i // MATERIALS_A_SHADER
        write(asset(f"{shader}.shader", guid("b", shader)), UNITY_SHADER % (shader, shader + 1))
        write_png(asset(f"{i}.png", guid("a", i), "TextureImporter:\n  nPOTScale: 0\n"), 256, i)
        write(asset(f"{i}.mat", guid("c", i)), "%YAML 1.1\n" + unity_object(
            2100000, "Material",
            f"  m_Name: m{i}\n  m_Shader: {{fileID: 4800000, guid: {guid('b', shader)}}}\n  m_SavedProperties:\n"
            f"    m_TexEnvs:\n    - _MainTex:\n        m_Texture: {{fileID: 2800000, guid: {guid('a', i)}}}\n"))
    for level in range(LEVELS):
        write(asset(f"{level}.unity", guid("d", level)), unity_level(size))
    return Game(folder, folder / "Assets/0.unity", folder / "Assets/0.mat")


ENGINES: dict[str, Callable[[Path, int], Game]] = {"Godot": godot, "Unity": unity}
