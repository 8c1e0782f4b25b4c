/* What `check` found, as text. */
#include "scores.h"

#include "light_options.h"
#include "pack/layout.h"
#include "pack/targets.h"
#include "table/table.h"

enum { LINE_WIDTH = 96 };

static void print_wrapped(const char *text) {
    while (strlen(text) > LINE_WIDTH) {
        int length = LINE_WIDTH;
        while (length > 1 && text[length] != ' ')
            length--;
        printf("%.*s\n", length, text);
        text += length + (text[length] == ' ');
    }
    puts(text);
}

static void print_layout(const findings *found) {
    const ltcfit_loaded *loaded = &found->subject.loaded;
    const ltcfit_table *table = loaded->table;
    printf("Table   ");
    for (int axis = 0; axis < table->grid.axis_count; axis++)
        printf("%s%d %s", axis ? " x " : "", table->grid.axes[axis].size,
               ltc_axis_name(table->grid.axes[axis].kind));
    printf(", %d lobe%s, stores %s\n", table->lobe_count, table->lobe_count > 1 ? "s" : "",
           table->form.stores_m ? "M" : "W");
    const char *layout = ltc_layout_name(&loaded->layout, loaded->target);
    printf("Layout  %s%s\n", layout ? layout : "custom",
           loaded->described                     ? ""
           : found->subject.diagnosis.recognised ? ", detected from the numbers"
                                                 : ", a guess");
}

static void print_subject(const findings *found) {
    const ltcfit_brdf_label *brdf = &found->subject.loaded.table->brdf;
    if (found->subject.loaded.table->closed_form)
        printf("Table   a closed form of %d coefficients\n", LTCFIT_COEFFICIENTS);
    else
        print_layout(found);
    printf("BRDF    %s", brdf->name);
    for (int i = 0; i < brdf->param_count; i++)
        printf(" %s=%s", brdf->params[i].name, brdf->params[i].value);
    if (found->subject.brdf_detected)
        printf(", %s; --brdf names another",
               found->subject.diagnosis.other_model ? "detected from the numbers" : "assumed");
    else if (found->subject.diagnosis.other_model)
        printf(", though the numbers are closer to %s", found->subject.diagnosis.other_model->name);
    const ltcfit_check_options *options = &found->scores.options;
    putchar('\n');
    print_shader(&found->scores.integrator);
    printf("Tried   at %d points with %d %s lights each, seed %llu; light has F0 = %g\n",
           options->points, options->lights, ltc_test_light_name(options->light),
           (unsigned long long)options->seed, options->f0);
}

static void print_figure(double value, int decimals) {
    if (isnan(value))
        printf(" %10s", "-");
    else
        printf(" %10.*f", decimals, value);
}

static void print_band_titles(const ltcfit_band *bands) {
    for (int band = 0; band < LTCFIT_BANDS; band++) {
        char title[32];
        snprintf(title, sizeof title, "%g-%g", bands[band].from, bands[band].to);
        printf(" %10s", title);
    }
    putchar('\n');
}

static void print_metrics(const ltcfit_scores *scores) {
    printf("\n%-15s %10s", "roughness", "all");
    print_band_titles(scores->bands);
    for (size_t metric = 0; metric < LTCFIT_METRICS; metric++) {
        printf("%-15s", ltcfit_metric_name(metric));
        print_figure(scores->metrics[metric], 5);
        if (metric != LTCFIT_METRIC_NOISE && metric != LTCFIT_METRIC_LOBE_MIRROR)
            for (int band = 0; band < LTCFIT_BANDS; band++)
                print_figure(scores->bands[band].metrics[metric], 5);
        putchar('\n');
    }
}

static void print_map(const ltcfit_band *bands) {
    printf("\n%-26s", "lobe, with * where poor");
    print_band_titles(bands);
    for (int view = LTCFIT_BANDS - 1; view >= 0; view--) {
        printf("cos theta %.1f-%-12.1f", (double)view / LTCFIT_BANDS, (view + 1.0) / LTCFIT_BANDS);
        for (int band = 0; band < LTCFIT_BANDS; band++) {
            const double lobe = bands[band].lobe_by_view[view];
            if (lobe > LTCFIT_POOR_LOBE)
                printf(" %4s%6.3f", "*", lobe);
            else
                print_figure(lobe, 3);
        }
        putchar('\n');
    }
}

static void print_worst(const ltcfit_scores *scores, const ltcfit_table *table) {
    const int axis_count = table->closed_form ? 0 : table->grid.axis_count;
    printf("\nWorst %s\n", table->closed_form ? "points" : "cells");
    for (int k = 0; k < scores->worst_count; k++) {
        const ltcfit_worst_cell *cell = &scores->worst[k];
        printf("  lobe %.3f at roughness %.3f", cell->lobe, cell->point.roughness);
        if (table->symmetry == LTCFIT_ANISOTROPIC)
            printf(" and %.3f, azimuth %.3f", cell->point.roughness_y, cell->point.azimuth);
        printf(", cos theta %.3f", cell->point.cos_theta);
        for (int axis = 0; axis < axis_count; axis++)
            printf("%s%d", axis ? ", " : ", texel (", cell->texel[axis]);
        puts(axis_count > 0 ? ")" : "");
    }
}

static void print_faults(const ltcfit_faults *faults, bool in_halves) {
    printf("\nNaN or infinite texels: %zu\nSingular texels: %zu\nSingular blends: %zu\n",
           faults->not_finite, faults->singular, faults->singular_blends);
    if (in_halves)
        printf("If subnormal halves read as 0: %zu more texels and %zu more blends\n",
               faults->flushed, faults->flushed_blends);
}

static void print_results(const ltc_shader_scores *results) {
    printf("\nYour shader's %zu results are beside those of %s shader with the %s horizon.\n%-15s "
           "%10s %10s\n",
           results->count, results->closest.stock ? "a stock" : "ltcfit's",
           ltc_horizon_name(results->closest.horizon), "", "yours", "correct");
    for (size_t i = 0; i < 2; i++) {
        printf("%-15s", i ? "on a dielectric" : "on a metal");
        print_figure(results->yours[i], 5);
        print_figure(results->correct[i], 5);
        putchar('\n');
    }
}

void print_findings(const findings *found) {
    print_subject(found);
    print_metrics(&found->scores);
    print_map(found->scores.bands);
    print_worst(&found->scores, found->subject.loaded.table);
    if (!found->subject.loaded.table->closed_form)
        print_faults(&found->scores.faults, found->in_halves);
    putchar('\n');
    print_wrapped(found->verdict.headline);
    print_wrapped(found->verdict.detail);
    if (found->subject.loaded.corrected) {
        printf("So read, it has");
        for (size_t metric = 0; metric <= LTCFIT_METRIC_DIELECTRIC; metric++)
            if (!isnan(found->corrected.metrics[metric]))
                printf("%s %s %.5f", metric ? "," : "", ltcfit_metric_name(metric),
                       found->corrected.metrics[metric]);
        puts(".");
    }
    if (found->results.count > 0)
        print_results(&found->results);
}
