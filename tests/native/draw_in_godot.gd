# Draws lit.gdshader over the float images that job.json names, and writes the bytes of its pixels.
extends SceneTree


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var material := ShaderMaterial.new()
	material.shader = load("res://lit.gdshader")
	for name: String in job.images:
		var image := Image.create_from_data(job.images[name][0], job.images[name][1], false, Image.FORMAT_RGBAF,
				FileAccess.get_file_as_bytes("res://" + name))
		material.set_shader_parameter(name, ImageTexture.create_from_image(image))

	var viewport := SubViewport.new()
	viewport.size = Vector2i(job.size[0], job.size[1])
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var screen := ColorRect.new()
	screen.size = viewport.size
	screen.material = material
	viewport.add_child(screen)
	root.add_child(viewport)
	await RenderingServer.frame_post_draw
	FileAccess.open("res://pixels", FileAccess.WRITE).store_buffer(viewport.get_texture().get_image().get_data())
	quit()
