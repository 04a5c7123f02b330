/*
 * The software painter: executes a plan on a pixman image. Colours, surfaces and groups are queued
 * in a batch. Whatever reads other pixels of the target than the one it paints flushes that first:
 * a blur, a caller's function, or a surface that shares the target's memory.
 */
#include "scene/painter.h"

#include "pixels/overlap.h"
#include "scene/scene.h"

void dmg_scene_painter_finish(struct dmg_scene_painter *painter) {
	free(painter->borrowed.items);
	dmg_group_stack_finish(&painter->groups);
	dmg_blur_context_finish(&painter->blur);
}

void dmg_scene_painter_trim(struct dmg_scene_painter *painter) {
	DMG_TRIM_SCRATCH(&painter->borrowed);
	dmg_group_stack_trim(&painter->groups);
	dmg_blur_context_trim(&painter->blur);
}

enum dmg_status dmg_scene_painter_set_target(
	struct dmg_scene_painter *painter, pixman_image_t *image, pixman_box32_t bounds) {
	const enum dmg_status status = dmg_plane_from_image(&painter->target, image);
	if (status != DMG_OK) {
		return status;
	}
	painter->image = image;
	return painter->target.width == bounds.x2 && painter->target.height == bounds.y2
		? DMG_OK
		: DMG_ERROR_INVALID;
}

static pixman_box32_t whole(const struct dmg_plane *plane) {
	return (pixman_box32_t){0, 0, plane->width, plane->height};
}

/* The batch always has a free command, which counts once it is added. */
static struct dmg_command *next_command(
	struct dmg_scene_painter *painter, struct dmg_boxes clip, pixman_box32_t box, bool blends) {
	struct dmg_command *command = &painter->batch.commands[painter->batch.count];
	command->clip = clip;
	command->bounds = dmg_box_intersect(box, whole(&painter->target));
	command->blends = blends;
	command->kind = DMG_COMMAND_JOB;
	return command;
}

static enum dmg_status queue_color(
	struct dmg_scene_painter *painter, struct dmg_command *command, pixman_color_t color) {
	command->job = (struct dmg_job){.target = painter->target,
		.color = color,
		.bounds = command->bounds,
		.blend = command->blends,
		.opacity = UINT8_MAX};
	return dmg_batch_add(&painter->batch);
}

static void set_source(struct dmg_command *command, const struct dmg_plane *target,
	const struct dmg_plane *source, const struct dmg_draw *draw) {
	const struct dmg_mapping *mapping = draw->mapping;
	if (mapping->transform != DMG_TRANSFORM_NORMAL ||
		!dmg_crop_fits_box(mapping->crop, draw->box)) {
		command->kind = DMG_COMMAND_RESAMPLE;
		command->resample = (struct dmg_resample_params){.target = *target,
			.source = *source,
			.mapping = mapping,
			.box = draw->box,
			.blend = command->blends,
			.opacity = draw->opacity};
		return;
	}
	const int32_t dx = mapping->crop.x / 256 - draw->box.x1;
	const int32_t dy = mapping->crop.y / 256 - draw->box.y1;
	command->bounds =
		dmg_box_intersect(command->bounds, dmg_box_translate(whole(source), -dx, -dy));
	command->job = (struct dmg_job){.target = *target,
		.source = *source,
		.bounds = command->bounds,
		.dx = dx,
		.dy = dy,
		.blend = command->blends,
		.opacity = draw->opacity};
}

/* Paints a command whose source may share the target's memory, after the batch and in one piece. */
static enum dmg_status paint_alone(struct dmg_batch *batch, struct dmg_command *command) {
	enum dmg_status status = dmg_batch_flush(batch);
	if (status != DMG_OK || dmg_box_is_empty(command->bounds)) {
		return status;
	}
	if (command->kind == DMG_COMMAND_RESAMPLE) {
		return dmg_resample(&command->resample, command->clip);
	}
	status = dmg_job_plan(&command->job);
	return status == DMG_OK ? dmg_job_run_overlapping(&command->job, command->clip) : status;
}

static enum dmg_status queue_surface(
	struct dmg_scene_painter *painter, struct dmg_command *command, const struct dmg_draw *draw) {
	pixman_image_t *image = draw->image;
	if (image == NULL || pixman_image_get_width(image) != draw->mapping->buffer_width ||
		pixman_image_get_height(image) != draw->mapping->buffer_height) {
		return command->blends ? DMG_OK : queue_color(painter, command, (pixman_color_t){0});
	}
	const struct dmg_plane *target = &painter->target;
	struct dmg_plane source;
	enum dmg_status status = dmg_plane_from_image(&source, image);
	if (status != DMG_OK) {
		return status;
	}
	set_source(command, target, &source, draw);
	if (dmg_planes_may_overlap(target, whole(target), &source, whole(&source))) {
		return paint_alone(&painter->batch, command);
	}
	// Clients scale up a single pixel for backgrounds and dimming. Paint it as a solid colour.
	if (command->kind == DMG_COMMAND_RESAMPLE && source.width == 1 && source.height == 1) {
		pixman_color_t color;
		status = dmg_plane_first_color(&source, &color);
		command->kind = DMG_COMMAND_JOB;
		return status == DMG_OK
			? queue_color(painter, command, dmg_color_fade(color, draw->opacity))
			: status;
	}
	return dmg_batch_add(&painter->batch);
}

/* Queues one clip of a colour, a surface or a buffer. */
static enum dmg_status queue_content(struct dmg_scene_painter *painter, const struct dmg_draw *draw,
	struct dmg_boxes clip, bool blends) {
	if (clip.count == 0) {
		return DMG_OK;
	}
	struct dmg_command *command = next_command(painter, clip, draw->box, blends);
	return draw->kind == DMG_DRAW_COLOR
		? queue_color(painter, command, dmg_color_fade(draw->color, draw->opacity))
		: queue_surface(painter, command, draw);
}

static enum dmg_status queue_clips(struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	const enum dmg_status status = queue_content(painter, draw, draw->opaque_clip, false);
	return status == DMG_OK ? queue_content(painter, draw, draw->blend_clip, true) : status;
}

/* Queues a surface or a buffer, with the image that the listener gives. */
static enum dmg_status queue_read(struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	const struct dmg_output_listener *listener = painter->listener;
	if (listener->begin_read == NULL) {
		return queue_clips(painter, draw);
	}
	struct dmg_draw opened = *draw;
	opened.image = listener->begin_read(listener->data, draw);
	return queue_clips(painter, &opened);
}

/* A guard against SIGBUS holds for one buffer and one thread, so this paints at once and alone. */
static enum dmg_status paint_guarded(
	struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	const struct dmg_output_listener *listener = painter->listener;
	struct dmg_batch *batch = &painter->batch;
	enum dmg_status status = dmg_batch_flush(batch);
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_parallel_for parallel = batch->parallel;
	batch->parallel = (struct dmg_parallel_for){0};
	status = queue_read(painter, draw);
	const enum dmg_status flushed = dmg_batch_flush(batch);
	listener->end_read(listener->data, draw);
	batch->parallel = parallel;
	return status == DMG_OK ? flushed : status;
}

static enum dmg_status blur_backdrop(
	struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	const enum dmg_status status = dmg_batch_flush(&painter->batch);
	return status == DMG_OK ? dmg_blur_boxes(&painter->blur, &painter->target, draw->backdrop_clip,
								  draw->backdrop_radius, &painter->batch.parallel)
							: status;
}

static enum dmg_status queue_group_pass(struct dmg_scene_painter *painter,
	const struct dmg_draw *draw, enum dmg_command_kind kind, uint32_t *words) {
	struct dmg_command *command =
		next_command(painter, draw->blend_clip, whole(&painter->target), true);
	command->kind = kind;
	command->pass = (struct dmg_group_pass){
		.target = &painter->target, .mask = {draw->opacity, draw->box, draw->corner_radius}};
	command->pass.words = words;
	return dmg_batch_add(&painter->batch);
}

static enum dmg_status begin_group(struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	const enum dmg_status status =
		painter->groups.has_freed_words ? dmg_batch_flush(&painter->batch) : DMG_OK;
	uint32_t *words = dmg_group_stack_push(&painter->groups, &painter->target, draw->blend_clip);
	return status == DMG_OK ? queue_group_pass(painter, draw, DMG_COMMAND_SAVE, words) : status;
}

static enum dmg_status call_draw_function(
	struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	const enum dmg_status status = dmg_batch_flush(&painter->batch);
	if (status == DMG_OK && draw->node->draw != NULL) {
		draw->node->draw(draw->node->data, painter->image, draw);
	}
	return status;
}

static enum dmg_status queue_draw(struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	const enum dmg_status status =
		draw->backdrop_clip.count > 0 ? blur_backdrop(painter, draw) : DMG_OK;
	if (status != DMG_OK) {
		return status;
	}
	switch (draw->kind) {
	case DMG_DRAW_CALLER:
		return call_draw_function(painter, draw);
	case DMG_DRAW_HOLE:
		return queue_color(painter, next_command(painter, draw->opaque_clip, draw->box, false),
			(pixman_color_t){0});
	case DMG_DRAW_BEGIN_GROUP:
		return begin_group(painter, draw);
	case DMG_DRAW_END_GROUP:
		return queue_group_pass(
			painter, draw, DMG_COMMAND_MIX, dmg_group_stack_pop(&painter->groups));
	default:
		return draw->kind == DMG_DRAW_COLOR		  ? queue_clips(painter, draw)
			: painter->listener->end_read != NULL ? paint_guarded(painter, draw)
												  : queue_read(painter, draw);
	}
}

/* Empties the batch, which points into the plan, and returns the first error. */
static enum dmg_status finish_batch(struct dmg_batch *batch, enum dmg_status status) {
	const enum dmg_status flushed = dmg_batch_flush(batch);
	batch->stream_map.is_enabled = false;
	return status == DMG_OK ? flushed : status;
}

enum dmg_status dmg_scene_painter_draw(
	struct dmg_scene_painter *painter, const struct dmg_draw *draw) {
	return finish_batch(&painter->batch, queue_draw(painter, draw));
}

enum dmg_status dmg_scene_painter_paint(
	struct dmg_scene_painter *painter, const struct dmg_plan *plan) {
	const struct dmg_plane *target = &painter->target;
	enum dmg_status status = dmg_group_stack_reserve(&painter->groups, target, plan);
	if (status == DMG_OK) {
		status = dmg_scratch_save(&painter->borrowed, target, plan->borrowed);
	}
	if (status != DMG_OK) {
		return status;
	}
	dmg_stream_map_build(&painter->batch.stream_map, target, plan);
	status = queue_color(painter, next_command(painter, plan->background, whole(target), false),
		plan->background_color);
	for (size_t i = 0; i < plan->draw_count && status == DMG_OK; i++) {
		status = queue_draw(painter, plan->draws[i]);
	}
	status = finish_batch(&painter->batch, status);
	// Restore even after an error: these pixels are not damaged, so no later frame repaints them.
	const enum dmg_status restored =
		dmg_scratch_restore(&painter->borrowed, target, target, plan->borrowed);
	return status == DMG_OK ? restored : status;
}
