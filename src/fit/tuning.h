/* The fitter's tuning values. Steps and tolerances are in the units of lobes.c, where 1 changes a
 * lobe by about its own width. */
#pragma once

/* The F0 at which GGX loses to the reference's table on neither metals nor dielectrics, under a
 * stock shader that clips or has the sphere horizon, and under one with the ratio horizon. */
#define LTC_F0_FOR_CLIP 0.2
#define LTC_F0_FOR_RATIO 0.3
#define LTC_F0_FOR_TWO_LOBES 0.4
/* ltcfit's shader corrects only a plug-in's Fresnel, which loses on metals at a lower F0. */
#define LTC_F0_FOR_PLUGINS 0.4

/* Sampling */
#define LTC_BATCHES 2 /* of directions at a cell; twice as many for a model with no sampler */
#define LTC_MOST_BATCHES 8
#define LTC_LEAST_CARRYING 16 /* a model's sampler is trusted if one sample in so many counts */
#define LTC_LEAST_SAMPLES 8   /* a lobe in fewer samples than this has no shape */
#define LTC_LEAST_SHARE 0.02  /* of either lobe of two */

/* Solving */
#define LTC_L1_TOLERANCE 0.02 /* where the simplex leaves the rest to a Newton step */
#define LTC_PAPER_TOLERANCE 0.002
#define LTC_LEAST_DAMPING 0.03 /* holds still the directions that the distance hardly sees */
#define LTC_CELL_RADIUS 0.3    /* the longest Newton step, and the largest simplex, for a cell */
#define LTC_WIDE_BAND 0.08f    /* the Huber band that converges from afar */
#define LTC_LEAST_BAND 0.005   /* the sweep's band is this plus a quarter of the distance, */
#define LTC_MOST_BAND 0.03     /* up to this */
#define LTC_EXTRAPOLATION 0.7  /* of the last change along a line; under 1, noise cannot grow */
#define LTC_STEADY_MISS 0.1    /* a line that was predicted worse is not extrapolated */
#define LTC_STRAY_MISS 1       /* and a search that went farther is tried again */

/* The second peak; the three values are those of an ltc_skew_rule */
#define LTC_SKEW_FOR_ISOTROPY 0.03, 2.85, 0.015
#define LTC_COARSE_SKEW_ROOM 2.65 /* in place of the second of those */
#define LTC_SKEW_FOR_ANISOTROPY 0.03, 1.6, 0.08
#define LTC_LEAK_CORNER \
    0.075 /* the length of (alpha, cos theta) at which a leak halves the limit */
#define LTC_LEAK_LEAST_SHARE 0.03 /* of the limit, in the very corner */
#define LTC_SKEW_SLOPE 0.75       /* twice the most that the distance gains by skew */

/* Two lobes */
#define LTC_SEED_ROUGHNESS 0.65 /* rough and oblique, where lobes are least like one LTC */
#define LTC_SEED_COS_THETA 0.47
#define LTC_STARTS 25 /* of the search there */
#define LTC_SEED_TOLERANCE 0.005
#define LTC_SPLIT_ROUNDS 16
#define LTC_SPLIT_DENSE_ROUNDS 5 /* the last ones, which take every sample */

/* Smoothing. Two lobes are smoothed in every round of their descent, so they need less. */
#define LTC_ONE_LOBE_STIFFNESS 8
#define LTC_TWO_LOBE_STIFFNESS 2
#define LTC_SMOOTHED_SIDE 40.0  /* the axis for which those hold; coarser ones get less */
#define LTC_GRAZING_COSINE 0.15 /* and so do lobes whose cos theta and alpha are under this */
#define LTC_SMOOTHING_PASSES 40 /* in a block */
#define LTC_QUIET_NOISE 0.0006  /* about the rounding of a half near 2 */
#define LTC_UNSEEN_SHARE 0.002f /* of the brightest magnitude; a darker lobe shows no jump */
#define LTC_UNSEEN_JUMPS 64     /* so many among such lobes are still quiet */
#define LTC_STRICT_BLOCKS 10    /* which aim under the quiet level in a small table */
#define LTC_MOST_BLOCKS 100

/* Refining */
#define LTC_TUNED_SIDE 64.0 /* a smaller table is refined more */
#define LTC_REFINE_ROUNDS 4
#define LTC_SMALL_TABLE_ROUNDS 6
#define LTC_ANISOTROPIC_ROUNDS 8
#define LTC_OVER_RELAXATION 1.3 /* of early steps, which the curvature bound shortens */
#define LTC_REFINE_RADIUS 0.5
#define LTC_SHEEN_ALBEDO_STEP 0.001  /* the most that a round moves a simulated albedo */
#define LTC_VISIBLE_FILTER_ERROR 0.1 /* under which refining a 64 x 64 table gains little */
#define LTC_VISIBLE_ALPHA 0.0025     /* the shape of a sharper lobe hardly shows under any light */
#define LTC_MIRROR_WIDTH 0.02        /* a narrower lobe at roughness 0 stays a mirror */

/* The closed form's terms are far from independent. This keeps them from cancelling in floats. */
#define LTC_RIDGE 1e-3
#define LTC_WIDEST_WEIGHED 2 /* the turn of a wider lobe is too noisy to count for more */
#define LTC_UNSKEWED_WIDTH 0.003
#define LTC_MIRROR_SKEW_WEIGHT 40 /* GGX then blends safely at any F0; at 10 it does not */
