// Makes the stage for each kind of step.
template <class V>
struct StageMaker {
  using Made = std::unique_ptr<Stage<V>>;

  const Design& design;
  double largest_sensitivity;
  bool contrast;  // the similarities of two categories come as their difference, which leaves no choice to make

  [[nodiscard]] std::size_t row_count() const {
    return contrast || design.task == Task::recognition ? 1 : design.categories();
  }

  Made operator()(const step::SummedSimilarity& step) const {
    if (step.is_linear(design)) return std::make_unique<LinearSimilarity<V>>(step, design, contrast);
    if (TableSimilarity<V>::suits(step, design, largest_sensitivity))
      return std::make_unique<TableSimilarity<V>>(step, design, largest_sensitivity, contrast);
    return std::make_unique<DistanceSimilarity<V>>(step, design);
  }
  Made operator()(const step::AdditiveSimilarity& step) const {
    return std::make_unique<AdditiveStage<V>>(step, design);
  }
  Made operator()(step::Rule /*step*/) const { return std::make_unique<RuleStage<V>>(design); }
  Made operator()(step::Blend step) const { return std::make_unique<BlendStage<V>>(step, row_count()); }
  Made operator()(const step::Power& step) const { return std::make_unique<PowerStage<V>>(step, row_count()); }
  Made operator()(step::Bias step) const { return std::make_unique<BiasStage<V>>(step, row_count()); }
  Made operator()(step::Softmax step) const { return std::make_unique<SoftmaxStage<V>>(step, row_count()); }
  Made operator()(const step::Override& step) const {
    return std::make_unique<OverrideStage<V>>(step, design.responses());
  }
  Made operator()(step::Choice /*step*/) const {
    return contrast ? nullptr : std::make_unique<ChoiceStage<V>>(design.categories());
  }
  Made operator()(step::Threshold step) const { return std::make_unique<ThresholdStage<V>>(step); }
};

template <class V>
using Stages = std::vector<std::unique_ptr<Stage<V>>>;

// Whether only the difference between two rows matters, and the first stage can give it.
template <class V>
bool suits_contrast(const Formula& formula, double largest_sensitivity) {
  const auto* const first = std::get_if<step::SummedSimilarity>(&formula.steps.front());
  const auto is_power = [](const Step& step) { return std::holds_alternative<step::Power>(step); };
  return first != nullptr && formula.design.categories() == 2 &&
         std::holds_alternative<step::Choice>(
             *std::find_if_not(formula.steps.begin() + 1, formula.steps.end(), is_power)) &&
         (first->is_linear(formula.design) || TableSimilarity<V>::suits(*first, formula.design, largest_sensitivity));
}

template <class V>
Stages<V> make_stages(const Formula& formula, double largest_sensitivity, bool contrast) {
  Stages<V> stages;
  for (const Step& step : formula.steps) {
    if (auto stage = std::visit(StageMaker<V>{formula.design, largest_sensitivity, contrast}, step))
      stages.push_back(std::move(stage));
  }
  return stages;
}
