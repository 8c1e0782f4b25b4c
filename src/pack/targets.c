#include "pack/targets.h"

#include "brdf/brdf.h"
#include "embedded.h"
#include "io/files.h"
#include "pack/layout.h"

// clang-format off
#define AXIS(name, side) {.kind = LTCFIT_AXIS_##name, .size = (side)}
#define GRID(first, second, size) .grid = {2, {AXIS(first, size), AXIS(second, size)}}
#define C(name) LTCFIT_CHANNEL_##name
#define R(r) {.channel_count = 1, .channels = {C(r)}}
#define RG(r, g) {.channel_count = 2, .channels = {C(r), C(g)}}
#define RGB(r, g, b) {.channel_count = 3, .channels = {C(r), C(g), C(b)}}
#define RGBA(r, g, b, a) {.channel_count = 4, .channels = {C(r), C(g), C(b), C(a)}}
#define TEXTURES(count, ...) \
    .texture_count = (count), .textures = {__VA_ARGS__}, .lobe_count = 1, .table_count = 1

#define REFERENCE_GRID GRID(ROUGHNESS, SQRT_ONE_MINUS_COS, 64)
#define REFERENCE_LAYOUT \
    REFERENCE_GRID, TEXTURES(2, RGBA(XX, ZX, XZ, ZZ), RGBA(MAGNITUDE, FRESNEL, ZERO, SPHERE))
#define PAPER_LAYOUT(size, last) \
    GRID(ROUGHNESS, THETA, size), .form.unit = LTCFIT_UNIT_XX, .encoding = LTCFIT_ENCODING_FLOAT, \
    TEXTURES(2, RGBA(ZZ, ZX, YY, XZ), RG(MAGNITUDE, last))
#define UNITY_LAYOUT(view) \
    GRID(ROUGHNESS, view, 64), .form.unit = LTCFIT_UNIT_ZZ, .horizon = LTCFIT_HORIZON_RATIO, \
    TEXTURES(1, RGBA(XX, ZX, YY, XZ))
#define UNITY_BRDFS .brdfs = {{&ltc_model_oren_nayar.model, "form", "classic"}, \
    {&ltc_model_charlie.model, "visibility", "ashikhmin"}}
#define UNITY_ADVICE(folder) \
    "Embed the package com.unity.render-pipelines.high-definition in your project, and put each\n" \
    "LtcData file in place of the one in Runtime/Material/LTCAreaLight/" folder "."

static const ltc_target targets[] = {
    {{"reference", "the layout of selfshadow/ltc_code, in any size and format",
      NULL,
      {REFERENCE_LAYOUT}},
     .format = LTCFIT_FORMATS},

    {{"threejs", "three.js, for WebGL and WebGPU",
      "Put RectAreaLightTexturesLib.js in place of examples/jsm/lights/RectAreaLightTexturesLib.js,\n"
      "or alias that module to it in your bundler. RectAreaLightUniformsLib.init() (WebGL) and\n"
      "RectAreaLightNode.setLTC(RectAreaLightTexturesLib.init()) (WebGPU) then use it.",
      {REFERENCE_LAYOUT, .horizon = LTCFIT_HORIZON_RATIO}},
     {{"RectAreaLightTexturesLib.js", &ltc_syntax_threejs}}, LTCFIT_FORMAT_JS, .floats = true},

    {{"babylon", "Babylon.js",
      "Serve areaLightsLTC.bin as areaLights/areaLightsLTC.bin under a folder of your own, and\n"
      "set Tools.AssetBaseUrl to that folder's URL before the first area light is made.\n"
      "To match its point lights under MOBILE, fit with --param visibility=linear.",
      {REFERENCE_LAYOUT, .horizon = LTCFIT_HORIZON_RATIO}},
     {{"areaLightsLTC.bin", NULL}}, LTCFIT_FORMAT_RAW, .interleaved = true},

    {{"playcanvas", "PlayCanvas",
      "Load area-light-luts.json as a JSON asset and call\n"
      "app.setAreaLightLuts(luts.LTC_MAT_1, luts.LTC_MAT_2), as with the stock file.\n"
      "The engine reads the table at alpha, so area lights look sharper than its GGX point lights;\n"
      "with --axes alpha,sqrt-one-minus-cos they match.",
      {REFERENCE_LAYOUT, .horizon = LTCFIT_HORIZON_RATIO}},
     {{"area-light-luts.json", &ltc_syntax_playcanvas}}, LTCFIT_FORMAT_JSON, .floats = true,
     .reads_alpha = true},

    {{"bevy", "Bevy",
      "Put ltc.ktx2 in place of crates/bevy_pbr/src/ltc/ltc.ktx2 and rebuild.",
      {REFERENCE_LAYOUT, .binding = LTCFIT_BINDING_ARRAY}},
     {{"ltc.ktx2", NULL}}, LTCFIT_FORMAT_KTX2, .zstd = true,
     .shader = {LTCFIT_LANGUAGE_WGSL, .where = ltc_data_bevy_txt}},

    {{"godot", "Godot 4.7",
      "Put both files in place of those in servers/rendering/storage/ltc/ and rebuild the engine.",
      {GRID(ROUGHNESS_FLOORED, THETA_APPROXIMATE, 64),
       .form = {.stores_m = true, .unit = LTCFIT_UNIT_NONE}, .encoding = LTCFIT_ENCODING_FLOAT,
       TEXTURES(2, RGBA(XX, ZX, YY, XZ), RGBA(ZZ, MAGNITUDE, FRESNEL, ZERO))}},
     {{"ltc_lut1.dds", NULL}, {"ltc_lut2.dds", NULL}}, .format = LTCFIT_FORMAT_DDS10,
     .brdfs = {{&ltc_model_ggx.model, "visibility", "linear"}},
     .shader = {LTCFIT_LANGUAGE_GLSL, .where = ltc_data_godot_txt}},

    {{"o3de", "Open 3D Engine",
      "Put both files in place of those in Gems/Atom/Feature/Common/Assets/Textures/LTC/ and let the\n"
      "Asset Processor run. Keep their names, whose suffixes choose the import preset.",
      {PAPER_LAYOUT(32, FRESNEL)}},
     {{"ltc_mat_lutrgba32f.dds", NULL}, {"ltc_amp_lutrg32f.dds", NULL}},
     .format = LTCFIT_FORMAT_DDS10,
     .shader = {LTCFIT_LANGUAGE_HLSL, .where = ltc_data_o3de_txt}},

    {{"unity-hdrp", "Unity HDRP where its tables are ushort[], as in Unity 6; a file for each BRDF",
      UNITY_ADVICE("Generated/") "\nIf that one holds double[,], use the target unity-hdrp14.",
      {UNITY_LAYOUT(SQRT_ONE_MINUS_COS)}},
     {{"LtcData.BRDF_$n.cs", &ltc_syntax_unity}}, .format = LTCFIT_FORMAT_CS, UNITY_BRDFS,
     .shader = {LTCFIT_LANGUAGE_HLSL, .where = ltc_data_unity_area_txt}},

    {{"unity-hdrp14", "Unity HDRP 12 to 14 (Unity 2021.2 to 2022.3), whose tables are double[,]",
      UNITY_ADVICE("Generated/"),
      {UNITY_LAYOUT(SQRT_ONE_MINUS_COS)}},
     {{"LtcData.BRDF_$n.cs", &ltc_syntax_unity14}}, LTCFIT_FORMAT_CS, .floats = true, UNITY_BRDFS,
     .shader = {LTCFIT_LANGUAGE_HLSL, .where = ltc_data_unity_rect_txt}},

    {{"unity-hdrp11", "Unity HDRP 10 and 11 (Unity 2020.2 to 2021.1), for ggx and disney-diffuse",
      UNITY_ADVICE(""),
      {UNITY_LAYOUT(THETA)}},
     {{"LtcData.$o.cs", &ltc_syntax_unity11}}, LTCFIT_FORMAT_CS, .floats = true,
     .shader = {LTCFIT_LANGUAGE_HLSL, .where = ltc_data_unity_rect_txt}},

    {{"blender", "Blender's EEVEE",
      "Paste the three arrays of eevee_lut_ltc.h over those of the same names in eevee_lut.cc, under\n"
      "source/blender/draw/engines/, and rebuild. That file holds other tables too, and newer\n"
      "versions no longer read ltc_mag_ggx.",
      {REFERENCE_GRID, .horizon = LTCFIT_HORIZON_SPHERE,
       TEXTURES(3, RGBA(XX, ZX, XZ, ZZ), RG(MAGNITUDE, FRESNEL), R(SPHERE))}},
     {{"eevee_lut_ltc.h", &ltc_syntax_blender}}, LTCFIT_FORMATS, .floats = true,
     .shader = {LTCFIT_LANGUAGE_GLSL, .where = ltc_data_blender_txt, .bsl = true}},

    {{"unreal", "Unreal Engine (unverified)",
      "Put LTC.h in place of the renderer's own and rebuild; if that one also holds a sheen table,\n"
      "keep that part. This is unverified: compare the names with your version's SystemTextures.cpp.",
      {REFERENCE_LAYOUT, .horizon = LTCFIT_HORIZON_SPHERE}},
     {{"LTC.h", &ltc_syntax_unreal}}, LTCFIT_FORMATS, .floats = true,
     .shader = {LTCFIT_LANGUAGE_HLSL, .where = ltc_data_unreal_txt}},

    {{"ogre", "Ogre",
      "Put ltc_1.dds and ltc_2.dds in place of those in Ogre's media folder. Its Cook-Torrance\n"
      "shader reads the table at alpha, so area lights look sharper than its point lights; with\n"
      "--axes alpha,sqrt-one-minus-cos they match.",
      {REFERENCE_LAYOUT, .horizon = LTCFIT_HORIZON_SPHERE}},
     {{"ltc_1.dds", NULL}, {"ltc_2.dds", NULL}}, .format = LTCFIT_FORMAT_DDS, .reads_alpha = true,
     .shader = {LTCFIT_LANGUAGE_GLSL, .where = ltc_data_ogre_txt}},

    {{"learnopengl", "LearnOpenGL's article on area lights",
      "Put ltc_matrix.hpp in place of src/8.guest/2022/7.area_lights/ltc_matrix.hpp.",
      {REFERENCE_LAYOUT, .horizon = LTCFIT_HORIZON_SPHERE}},
     {{"ltc_matrix.hpp", &ltc_syntax_learnopengl}}, LTCFIT_FORMATS, .floats = true,
     .shader = {LTCFIT_LANGUAGE_GLSL, .where = ltc_data_learnopengl_txt}},

    {{"paper2016", "the code published with the 2016 paper",
      "Put ltc_mat.dds and ltc_amp.dds, or ltc_tables.js for the WebGL demos, in place of the 2016\n"
      "code's. Later versions of that code use the target `reference`.",
      {PAPER_LAYOUT(64, ZERO)}},
     {{"ltc_mat.dds", NULL}, {"ltc_amp.dds", NULL}, {"ltc_tables.js", &ltc_syntax_paper2016}},
     .format = LTCFIT_FORMAT_DDS10},

    {{"reference-webgl", "the WebGL demos of selfshadow/ltc_code",
      "Put ltc.js in place of the script that defines g_ltc_1 and g_ltc_2.",
      {REFERENCE_LAYOUT}},
     {{"ltc.js", &ltc_syntax_reference}}, LTCFIT_FORMAT_JS, .floats = true},

    {{"openpbr-fuzz", "the three channels of OpenPBR's fuzz, from Zeltner, Burley and Chiang 2022",
      "Put the numbers of openpbr_fuzz_ltc.h in place of your renderer's [roughness][cos theta] table\n"
      "of (a, b, albedo). Where that table defines the BRDF, point lights change with it.",
      {GRID(COS_THETA, ROUGHNESS, 32), .form = {.unit = LTCFIT_UNIT_ZZ, .sheared = true},
       .encoding = LTCFIT_ENCODING_FLOAT, TEXTURES(1, RGB(XX, XZ, MAGNITUDE))}},
     {{"openpbr_fuzz_ltc.h", &ltc_syntax_fuzz}}, LTCFIT_FORMATS, .floats = true},

    {{"aniso", "ltcfit's four-axis layout, in any size and format",
      NULL,
      {.grid = {4, {AXIS(ROUGHNESS, 8), AXIS(ALPHA_RATIO, 8), AXIS(THETA, 8), AXIS(AZIMUTH, 8)}},
       .form = {.stores_m = true, .unit = LTCFIT_UNIT_NONE},
       TEXTURES(3, RGBA(XX, XY, XZ, MAGNITUDE), RGBA(YX, YY, YZ, FRESNEL), RGBA(ZX, ZY, ZZ, ZERO))}},
     .format = LTCFIT_FORMATS},

    {{"aniso2022", "the code published with the 2022 paper on anisotropic GGX",
      "Put alpha_lambda_theta_phi.npy in place of that file in AakashKT/LTC-Anisotropic, whose\n"
      "shaders expect 8 texels on each axis. It holds no magnitude and no Fresnel term.",
      {.grid = {4, {AXIS(AZIMUTH, 8), AXIS(THETA, 8), AXIS(ALPHA_RATIO, 8), AXIS(ALPHA, 8)}},
       .form = {.stores_m = true, .unit = LTCFIT_UNIT_NONE, .tangent_frame = true},
       .encoding = LTCFIT_ENCODING_FLOAT,
       TEXTURES(3, RGB(XX, XY, XZ), RGB(YX, YY, YZ), RGB(ZX, ZY, ZZ))}},
     {{"alpha_lambda_theta_phi.npy", NULL}}, LTCFIT_FORMAT_NPY, .interleaved = true,
     .any_size = true},
};
// clang-format on

const ltcfit_target *ltcfit_target_at(size_t index) {
    return index < LTC_COUNT(targets) ? &targets[index].public : NULL;
}

ltcfit_status ltcfit_target_find(const char *name, const ltcfit_target **target,
                                 ltcfit_error *error) {
    LTC_NEED(error, name, target);
    char known[512] = "";
    for (size_t i = 0; (*target = ltcfit_target_at(i)); i++) {
        if (ltc_same_name((*target)->name, name))
            return LTCFIT_OK;
        ltc_list_add(known, sizeof known, (*target)->name);
    }
    return LTC_FAIL(error, LTCFIT_BAD_CALL, "there is no target '%s'; choose from %s", name, known);
}

const ltcfit_model *ltc_usual_model(const ltcfit_layout *layout) {
    const bool anisotropic = ltcfit_grid_symmetry(&layout->grid) == LTCFIT_ANISOTROPIC;
    return layout->form.sheared ? &ltc_model_sheen_volume.model
           : anisotropic        ? &ltc_model_ggx_aniso.model
                                : &ltc_model_ggx.model;
}

void ltc_target_set_brdf(const ltcfit_target *target, ltcfit_brdf *brdf) {
    const ltc_target *own = ltc_target_of(target);
    for (size_t i = 0; own && i < LTC_COUNT(own->brdfs); i++)
        if (own->brdfs[i].model == brdf->model)
            ltcfit_brdf_set(brdf, own->brdfs[i].param, own->brdfs[i].value, NULL);
}

bool ltc_is_specular(const ltcfit_brdf_label *label) {
    ltcfit_brdf brdf;
    return !label->transmits && (!ltc_brdf_of_label(label, &brdf) || ltc_has_fresnel(&brdf));
}

/* An engine with a file for each BRDF has a slot for each kind of reflection. Any other has one. */
ltcfit_status ltc_target_verify_brdf(const ltc_target *target, const ltcfit_brdf_label *label,
                                     ltcfit_error *error) {
    if (target->public.layout.form.sheared)
        return ltc_is_specular(label) &&
                       ltcfit_model_find(label->name, &(const ltcfit_model *){0}, NULL) == LTCFIT_OK
                   ? LTC_FAIL(error, LTCFIT_BAD_CALL, "%s holds sheen, and %s is specular",
                              target->public.name, label->name)
                   : LTCFIT_OK;
    if (ltc_is_specular(label) || (!label->transmits && strchr(target->files[0].name, '$')))
        return LTCFIT_OK;
    return LTC_FAIL(
        error, LTCFIT_BAD_CALL,
        "%s would shade this table as a specular reflection, and %s %s; for a shader of "
        "your own, leave out the target",
        target->public.name, label->name,
        label->transmits ? "transmits light through the surface"
                         : "is diffuse or sheen, with no Fresnel term");
}

ltcfit_layout ltc_target_layout(const ltcfit_target *target, const ltcfit_layout *layout) {
    ltcfit_layout own = target->layout;
    if (ltc_target_of(target)->reads_alpha && layout->grid.axes[0].kind == LTCFIT_AXIS_ALPHA)
        own.grid.axes[0].kind = LTCFIT_AXIS_ALPHA;
    return own;
}

bool ltc_target_matches(const ltcfit_target *target, const ltcfit_layout *layout) {
    const ltcfit_layout own = ltc_target_layout(target, layout);
    return ltc_layouts_share_form(&own, layout) && ltc_layouts_share_channels(&own, layout);
}

const char *ltc_layout_name(const ltcfit_layout *layout, const ltcfit_target *target) {
    for (size_t i = 0; !target && i < LTC_COUNT(targets); i++)
        if (!targets[i].reads_alpha && ltc_target_matches(&targets[i].public, layout))
            target = &targets[i].public;
    return target ? target->name : NULL;
}

bool ltc_target_names_file(const ltcfit_target *target, const char *path) {
    const char *name = ltc_path_name(path);
    const ltc_own_file *files = ltc_target_of(target)->files;
    for (int i = 0; i < LTC_MAX_OWN_FILES && files[i].name; i++) {
        if (strstr(files[i].name, "$o")) /* whose start the newer names share */
            return ltc_brdf_for_name(files[i].name, name) != NULL;
        const size_t fixed = strcspn(files[i].name, "$");
        if (strncmp(files[i].name, name, fixed) == 0 && (files[i].name[fixed] || !name[fixed]))
            return true;
    }
    return false;
}

static const struct {
    const char *brdf, *name, *old_name;
} unity_names[] = {{"ggx", "GGX", "GGX"},
                   {"disney-diffuse", "Disney", "DisneyDiffuse"},
                   {"charlie", "Charlie", NULL},
                   {"ward", "Ward", NULL},
                   {"cook-torrance", "CookTorrance", NULL},
                   {"oren-nayar", "OrenNayar", NULL}};

/* "blinn-phong" becomes "BlinnPhong". */
static void camel_case(const char *text, char *word, size_t size) {
    size_t length = 0;
    for (bool first = true; *text && length + 1 < size; text++) {
        const bool kept = ltc_is_word_character(*text) && *text != '_';
        if (kept)
            word[length++] = (char)(first && *text >= 'a' ? *text - 'a' + 'A' : *text);
        first = !kept;
    }
    word[length] = '\0';
}

bool ltc_name_for_brdf(const char *pattern, const char *brdf, char name[LTC_NAME_SIZE]) {
    const char *word = NULL, *mark = strchr(pattern, '$');
    for (size_t i = 0; i < LTC_COUNT(unity_names); i++)
        if (strcmp(unity_names[i].brdf, *brdf ? brdf : "ggx") == 0)
            word = mark && mark[1] == 'o' ? unity_names[i].old_name : unity_names[i].name;
    char made_up[64];
    camel_case(brdf, made_up, sizeof made_up);
    if (mark)
        snprintf(name, LTC_NAME_SIZE, "%.*s%s%s", (int)(mark - pattern), pattern,
                 word ? word : made_up, mark + 2);
    else
        snprintf(name, LTC_NAME_SIZE, "%s", pattern);
    return word != NULL;
}

const char *ltc_brdf_for_name(const char *pattern, const char *name) {
    for (size_t i = 0; strchr(pattern, '$') && i < LTC_COUNT(unity_names); i++) {
        char expected[LTC_NAME_SIZE];
        ltc_name_for_brdf(pattern, unity_names[i].brdf, expected);
        if (strcmp(expected, name) == 0)
            return unity_names[i].brdf;
    }
    return NULL;
}
