#pragma once

#include "runtime/analysis/choices/tests_taken.hpp"

// Fits to answers that were given while learning. Each trial knows only the feedback before it.
namespace kindred {

// The training responses in the settings' number of successive parts of equal length, or in their blocks; none if there
// are no such responses. A model of similarity has nothing to say until feedback has covered every category, so with
// one among the models, the trials before that are left out.
std::vector<TestTaken> training_segments(const Participant& participant, const AnalysisSettings& settings);

// Every trial of training and of the tests, with the choices between categories as its answers. Here a model of
// similarity guesses until feedback has covered every category, and has the prototypes of the items seen so far.
TestTaken learning_sequence(const Participant& participant, const AnalysisSettings& settings);

}  // namespace kindred
