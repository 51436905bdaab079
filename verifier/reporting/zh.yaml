# The words of a worked solution in Chinese, keyed by the English.

# The document
' if ': '，当 '
', from ': '，来自 '
.: 。
': ': ：
Given: 已知
Solution: 解答
Putting these together: 汇总
Side by side: 对照表
What the arithmetic cannot check: 算术无法检验的假设
'By default: ': 采用的默认约定：
'For all values with ': 对满足下列条件的一切取值：
Infinite, because {0}.: 结果为无穷大，因为{0}。
Undefined, because {0}.: 结果无定义，因为{0}。
'Not decided: {0}.': 未能判定：{0}。
a table of {0} rows: 共 {0} 行的表
and {0} more: 另有 {0} 项
'from ': '依据 '
yes: 是
no: 否
none: 无
undecided: 未能判定
undefined: 无定义

# Rows of tables
actual: 真实值
base: 基础拟合
base prediction: 基础概率
calibration: 校准
entity prediction: 实体预测
error: 误差
fitted at: 拟合起点
forecast: 预测值
inner loss: 内层损失
known until: 已知至
label window: 标签窗口
losses: 各实体损失
prediction: 校准后概率
risk: 平均损失
selected: 选中
shrinkage: 校准系数
slope: 截断前系数
test: 留出评价
tied: 损失最小者
trained on: 训练资料

# Figures
The role of each entity in each fit.: 各实体在每次拟合中的数据角色。
Cumulative mass, with the test point's atom at infinity.: 累计质量，以及测试点的无穷大原子。
The prior against the target's prediction rate.: 先验与目标预测比例的关系。
Reliability diagram. The area of a dot shows the size of its bin.: 可靠度图。圆点面积表示分箱大小。
What is known at the origin.: 预测起点当时真正可用的信息。
base fit: 基础拟合
coverage: 要求的覆盖
cumulative mass: 累计质量
delay: 发布延迟
final: 最终模型
inner test: 内评价
mature: 已成熟
not mature: 未成熟
mean forecast: 平均报告概率
observed frequency: 实际正例率
origin: 起点
origin {0}: 起点 {0}
outer test: 外评价
outer {0}: 外折 {0}
prior of class {0}: 类别 {0} 的先验
priors that give each rate: 各预测比例对应的先验
row {0}: 样本 {0}
score: 分数
share predicted as {0}: 预测为 {0} 的比例
solution: 方程的解
the target's rate: 目标预测比例
the test point's mass: 测试点的质量
threshold: 阈值
time: 时间
unused: 未使用
'{0}, inner {1}': '{0}，内折 {1}'

# nested-cv
The risk, on new entities, of choosing, fitting and calibrating a model.:
  选择、拟合与校准这一开发流程在新实体上的风险。
Entity $e$ has $n_e$ rows and weight $v_e$, a row has weight $w$ and loss $\ell$, and fold $f$ has weight $V_f$. There are $F$ outer folds, $c$ is a candidate, and $s$ is its smoothing.:
  实体 $e$ 有 $n_e$ 条记录，权重为 $v_e$；单条记录的权重为 $w$，损失为 $\ell$；第 $f$ 折的权重为 $V_f$。外折共 $F$ 个，$c$ 表示候选，$s$ 是其平滑常数。
Entities are independent, and future entities come from the same population.:
  各实体相互独立，未来的实体来自同一人群。
The risk is that of the development process. It is no independent test of the final model.:
  评价对象是开发流程的风险，外层折不是最终模型的独立测试。
Independent entities.: 独立实体数。
Outer fold.: 外折。
Entities that fit the base model.: 用于基础拟合的实体。
Entities that fit the calibration.: 用于校准的实体。
Entities held out for scoring.: 留出评价的实体。
Base prediction at each feature value.: 各输入取值处的基础概率。
Coefficient of least squared loss on the calibration entities.: 使校准实体上平方损失最小的系数。
The a of least squared loss in the calibration 1/2 + a(p − 1/2).: 校准 1/2 + a(p − 1/2) 中使平方损失最小的 a。
'Calibration coefficient: the same, kept from 0 to 1, and 0 where it is undefined.':
  校准系数：限制在 0 与 1 之间，分母为零时取 0。
no prediction differs from 1/2: 所有基础概率都是 1/2，分母为零
Calibrated prediction at each feature value.: 各输入取值处校准后的概率。
Mean loss of each held-out entity.: 各留出实体的平均损失。
Mean out-of-sample prediction of each held-out entity.: 各留出实体的平均样本外预测。
Mean loss of the fold.: 本折的平均损失。
The inner fits, by candidate and inner fold.: 内层执行表（候选，内折）。
Mean inner loss of each candidate.: 内层候选平均损失。
Candidates with the least loss.: 损失最小的候选。
The winner. A tie goes to the first candidate.: 选中的候选，平票选靠前者。
Outer estimate of the risk of the whole process.: 整个开发流程的外层风险估计。
Mean of the winning inner scores, which selection has flattered.: 内层最好分数的均值，其中含有选择偏差。
The cost of the evaluation.: 评价的拟合次数。
The cost of the final model.: 最终模型的拟合次数。
The model developed on all entities.: 最终全开发集模型。
'Base models fitted: in each selection, one per candidate and inner fold, and one for the winner.':
  基础拟合次数：每轮中每个候选在每个内折各一次，选中者再一次。
Calibrations fitted.: 校准次数。
'Entities predicted for inner scoring: each training entity, once per candidate.':
  内评价实体预测数：每个候选对每个训练实体各一次。
Entities predicted for outer scoring.: 外评价实体预测数。
Entities predicted by a base model in order to calibrate it.: 校准实体的基础预测数。
Base fits and calibrations, for the evaluation and the final model together.:
  评价与最终模型合计的基础拟合及校准次数。
no entity is left to calibrate on: 没有剩余实体可用于校准
the ridge fit has more than one solution: 岭回归的解不唯一
there are fewer than {0} rows to take neighbours from: 可作近邻的记录不足 {0} 条
every neighbour has weight zero: 所有近邻的权重都为零

# group-risk and memorizer
Which candidate wins when entities count alike, and when rows do.: 等群损失与等行损失各自选出的候选。
Entity $g$ has $n_g$ rows and mean loss $L_g$, and $s^2$ is the sample variance of $n$ units.:
  实体 $g$ 有 $n_g$ 条记录，群损失为 $L_g$；$s^2$ 是 $n$ 个单位的样本方差。
Entities are independent. The rows of one entity need not be.: 各实体相互独立，同一实体的各条记录则未必独立。
Rows.: 记录数。
Each entity counted once.: 等群。
Each row counted once.: 等行。
Mean loss, with each entity counted once.: 等群平均损失。
Mean loss, with each row counted once.: 等行平均损失。
Squared standard error of the mean loss, if these units are independent.:
  把这些单位视为独立时，平均损失标准误的平方。
Standard error of the mean loss, if these units are independent.: 把这些单位视为独立时，平均损失的标准误。
one observation shows no spread: 单个观测无法给出离散程度
How far a random split of rows flatters a model that only remembers entities.:
  记忆器反例：随机拆开记录会把错误率压低多少。
Each entity has $m$ records, and each is in training with probability $r$.:
  每个实体有 $m$ 条记录，每条以概率 $r$ 进入训练侧。
Each entity's label is a fair coin, and its records enter training independently.:
  每个实体的标签由一次公平掷币决定，其各条记录独立地进入训练侧。
'Error on an entity that was never seen: a guess at a fair coin.': 新实体上的错误概率，相当于猜一次公平掷币。
Chance that no other record of the test row's entity is in training.:
  测试行所属实体的其他记录都不在训练侧的概率。
Error on a test row after a random split of rows.: 随机拆开记录后，固定测试行的错误概率。

# split-audit
Entity leakage and time leakage in a given split.: 给定切分中的实体泄漏与时间泄漏。
Different entity names are independent entities.: 名称不同的实体相互独立。
Folds that share training entities give scores that are not independent.: 训练资料重叠的各折，其分数并不独立。
Entities with two roles in one fold.: 在同一折中担任两种数据角色的实体。
Each leak, with its fold, roles and rows.: 每处泄漏所在的折、角色与行。
Entities fitted on a label that was not available at the fold's origin.:
  标签在该折起点尚未成熟却被用于拟合的实体。
Each label that was used too early, with its fold and row.: 每个被提前使用的标签所在的折与行。
Whether nothing leaked and no label was immature.: 是否既无泄漏，也无未成熟标签。
Entities that no fold tests.: 从未被评价的实体。
'Distinct test entities: the most independent observations that the scores can rest on.':
  不同的测试实体数，即分数所能依据的独立观测数上限。
For each two folds, the entities that both develop the model on.: 每两折共用的开发实体数。
Largest share of their training entities that two folds have in common.: 两折训练实体的最大重叠比例。
there is only one fold: 只有一折
'{0} (row {1})': '{0}（第 {1} 行）'
'{0} (rows {1})': '{0}（第 {1} 行）'
'{0} and {1}': '{0}与 {1}'
'{0} in fold {1}: {2}': '{0} 在第 {1} 折：{2}'
'{0} in fold {1}: {2} is available at {3}, after the origin {4}':
  '{0} 在第 {1} 折：{2}到 {3} 才可用，晚于起点 {4}'

# label-shift
The target's class shares, weights and risk, from a frozen predictor's confusion matrix.:
  用冻结预测器的混淆矩阵恢复目标先验、标签权重与风险。
$N_{iy}$ counts the source examples of class $y$ with prediction $i$, $m_i$ counts the target examples with prediction $i$, and $c_{iy}$ is a cost. There are $k$ classes.:
  $N_{iy}$ 是真类为 $y$、预测为 $i$ 的源样本数，$m_i$ 是预测为 $i$ 的目标样本数，$c_{iy}$ 是代价。类别共 $k$ 个。
The input given the class, P(X | Y), is the same in the source and the target.:
  类内输入分布 P(X | Y) 在源与目标之间保持不变。
One frozen predictor made all the predictions, and it was not fitted on the source examples counted here.:
  两边使用同一个冻结预测器，且它不是用这里计数的源样本拟合的。
A prior from counts is a plug-in estimate. The sample sizes and the sensitivity say what it can support.:
  由计数表得到的先验是插件估计，可信程度取决于样本数与矩阵敏感性。
Source examples of each class.: 源各类样本数。
Source examples.: 源样本数。
Target examples.: 目标样本数。
Chance of each prediction (rows) within each class (columns).: 混淆矩阵：行为预测，列为真类。
Share of each prediction in the target.: 目标预测比例。
Class shares in the source.: 源先验。
Joint distribution of prediction and class in the source.: 源域中预测与真类的联合分布。
Determinant of the confusion matrix.: 混淆矩阵的行列式。
Rank of the confusion matrix.: 混淆矩阵的秩。
'Whether different priors always give different predictions: full column rank.': 先验是否可识别，即是否列满秩。
A change of prior that no prediction rate shows. Any such vector but zero is right.:
  不改变任何预测比例的先验变动方向，任何这样的非零向量都对。
Inverse of the confusion matrix.: 混淆矩阵的逆。
The one solution of Cπ = q, whatever its signs.: 方程 Cπ = q 的唯一解，不限符号。
Whether some distribution solves Cπ = q.: 是否有概率分布满足 Cπ = q。
Least and greatest share of each class, over the distributions that solve Cπ = q.:
  在满足 Cπ = q 的分布中，各类比例的取值范围。
Distributions to use where none solves Cπ = q.: 没有分布满足 Cπ = q 时的修正。
Negative shares set to zero, and the rest rescaled.: 负分量置零，再归一化。
The distribution nearest to the solution.: 离方程的解最近的分布。
The distribution whose predictions come nearest to the target's.: 预测比例最接近目标的分布。
Class shares in the target.: 目标先验。
Importance weight of each class.: 标签权重。
Error rate within each class.: 各类的错误率。
0-1 risk in the target.: 目标 0–1 风险。
Least and greatest 0-1 risk, over the distributions that solve Cπ = q.:
  在满足 Cπ = q 的分布中，0–1 风险的取值范围。
Expected cost in the target.: 目标代价风险。
The posterior, corrected to the target's prior.: 先验修正后的后验。
The most that an error in q is magnified in the prior.: 矩阵敏感性：q 的误差在先验中至多放大的倍数。
Smallest singular value of the joint matrix.: 联合矩阵的最小奇异值。
Ranges that together hold the true prior with at least the stated confidence.:
  以不低于给定的置信水平同时包含真实先验的范围。
Theorem 3 of Lipton, Wang and Smola, with the plug-in σ.:
  Lipton、Wang 与 Smola 的定理 3，代入 σ 的插件估计。
Whether the source sample is large enough for the theorem.: 源样本数是否满足定理的条件。
Rate of the squared error of the weights. Its constant is unspecified, so this is no guarantee.:
  权重平方误差的速率。定理未给出常数，因此这不是保证。
With the perturbed inputs.: 输入扰动之后。
Change in the target's prediction rates.: 目标预测比例的变化。
Change in the confusion matrix.: 混淆矩阵的变化。
Change in the solution.: 解的变化。
Bound on the change in the solution.: 解的变化的上界。
a change this large could make the confusion matrix singular: 这样大的扰动可能使混淆矩阵奇异
at this confidence the counts rule out every prior, and so label shift itself:
  在此置信水平下，计数排除了一切先验，也就排除了标签漂移本身
many distributions come equally near: 有多个分布同样接近
many distributions of the classes give the target's prediction rates:
  有多个类别分布都给出这一目标预测比例，先验不可识别
no distribution of the classes gives the target's prediction rates: 没有任何类别分布给出这一目标预测比例
no mixture of the classes gives the target's prediction rates: 各类的任何线性组合都给不出这一目标预测比例
the columns of the confusion matrix are dependent, so many priors give the same predictions:
  混淆矩阵的各列线性相关，不同的先验给出相同的预测比例
the confusion matrix has full column rank: 混淆矩阵列满秩
the confusion matrix is not square: 混淆矩阵不是方阵
the confusion matrix is singular: 混淆矩阵奇异

# shift-test, mmd and bbse
Whether the predictions differ between the source and the target by more than chance.:
  源与目标的预测分布之差是否超出偶然。
$O$ is an observed count and $E$ its expectation, for $k$ outcomes. $F_S$ and $F_T$ are empirical distributions.:
  $O$ 是观测计数，$E$ 是其期望，共有 $k$ 种预测结果。$F_S$ 与 $F_T$ 是经验分布。
All examples are independent, and the predictor was not fitted on them.:
  所有样本相互独立，且预测器不是用它们拟合的。
A shift in the predictions does not show which kind of shift caused it.:
  仅凭预测分布变了，不能判定是哪一种漂移。
Pearson's statistic, with no continuity correction.: Pearson 统计量，不作连续性校正。
Outcomes that either sample has. The others are dropped.: 至少在一边出现的预测结果数，其余不计。
Degrees of freedom.: 自由度。
Large-sample p-value of Pearson's statistic.: Pearson 统计量的大样本 p 值。
Kolmogorov-Smirnov statistic.: Kolmogorov–Smirnov 统计量。
'Exact p-value: Fisher-Freeman-Halton for counts, and the permutation law of D for scores.':
  精确 p 值：计数用 Fisher–Freeman–Halton 检验，分数用 D 的置换分布。
Whether class weights make the source look like the target, as they should under label shift.:
  检测标签漂移假设：按类加权后的源域是否与目标域一致。
The source has $n$ rows $x_i$ of class $y_i$, the target has $m$ rows $x'_j$, and $k$ is the kernel.:
  源域有 $n$ 个样本 $x_i$，类别为 $y_i$；目标域有 $m$ 个样本 $x'_j$；$k$ 是核函数。
This is the plain statistic, which is above zero by chance alone. It comes with no p-value.:
  这只是统计量本身，仅凭偶然也会大于零，且不附带 p 值。
Squared maximum mean discrepancy.: MMD 距离的平方。
Detect label shift, estimate class weights, and refit with them.: 检测标签漂移，估计标签权重，并加权重新训练。
Smallest singular value of each candidate's joint matrix.: 各候选联合矩阵的最小奇异值。
The candidate with the largest one. A tie goes to the first.: 最小奇异值最大的候选，平票选靠前者。
'The fitted probability at each feature value: of the second class, or of each class beyond two.':
  各输入取值处拟合的概率：两类时取第二类，多类时逐类列出。
Label shift, from the predictions on the validation set and the target.: 由验证集与目标域上的预测估计标签漂移。
the model predicts a probability outside 0 to 1: 模型给出的概率不在 0 与 1 之间
Whether the likeliest classes have shifted.: 预测类别的分布是否改变。
Whether the joint matrix is too near to singular to be used.: 联合矩阵是否过于接近奇异而不能使用。
Class weights, with negatives set to 0 and no rescaling. All are 1 if gated.:
  标签权重：负值置零，不再归一化；矩阵不能使用时全取 1。
How far the reweighted validation set is from the target.: 加权验证集与目标域的距离。
The same probabilities after refitting with the weights.: 加权重新训练后的概率。
Weighted squared loss of the refit, on the training set.: 重新训练的模型在训练集上的加权平方损失。

# covariate-shift
The target risk by importance weighting, with weights from shares or from a domain classifier.:
  用输入密度比把源分布损失转换为目标风险。
Stratum $x$ has share $s_x$ in the source, share $t_x$ in the target and loss $\ell_x$. Target rows are a share $\rho$ of the domain classifier's training set.:
  第 $x$ 层的源输入比例为 $s_x$，目标比例为 $t_x$，损失为 $\ell_x$。来源分类训练中目标占 $\rho$。
The label given the input, P(Y | X), is the same in the source and the target.:
  标签机制 P(Y | X) 在源与目标之间保持不变。
Source rows per target row in the domain classifier's training set.:
  先验系数：来源分类训练中源记录与目标记录之比。
Chance that a row of each stratum is from the target.: 来源后验：各层记录来自目标的概率。
Density ratio of each stratum.: 各层的密度比权重。
Whether the source has mass wherever the target has.: 源是否覆盖目标。
Risk in the source.: 源风险。
Risk in the target.: 目标风险。
Least and greatest target risk, over the losses that cannot be observed.:
  不可观测的损失任意取值时，目标风险的范围。
With the estimated posterior.: 使用估计的来源后验。
Weights from the estimated posterior.: 由估计的来源后验得到的权重。
Limit of the weighted estimate of the risk.: 加权风险的总体评价极限。
Bias, which more validation data will not remove.: 偏差。扩大独立验证集不会消除它。
Bound on the size of the bias.: 偏差绝对值的上界。
Limit of the estimate with the weights rescaled to mean 1.: 权重归一化到均值为 1 后的评价极限。
Total variation between the target and the reweighted source.: 目标与加权后的源之间的总变差。
On the records.: 在样本记录上。
Weight of each record.: 各条记录的权重。
Records.: 记录数。
Mean weight.: 平均权重。
Importance-weighted mean loss.: 重要性加权平均损失。
The same with the weights rescaled to mean 1.: 权重归一化到均值为 1 后的平均损失。
Effective sample size.: 有效样本量。
a loss that it needs is unknown: 所需的某项损失未知
neither the source nor the target has mass there: 源与目标在该处都没有质量
the target has mass in a stratum that the source never shows: 目标中有一层在源中从不出现
the target has mass where the source has none: 目标在源没有质量之处有质量
the weights are zero wherever there is mass: 凡有质量之处权重都为零

# rolling-origin
Which labels are mature at a forecast origin, and a backtest that uses no others.:
  滚动起点验证：每个预测起点只使用已成熟的标签。
The origin is $t$, the horizon is $h$ and the delay is $d$. A backtest has $T$ origins.:
  起点为 $t$，预测步长为 $h$，标签发布延迟为 $d$。时间回放共有 $T$ 个起点。
Every value is published after the same delay, and is never revised.:
  每个数值都按相同的延迟发布，且发布后不再修订。
Errors at nearby origins share training data, and may share label windows, so they are not independent.:
  相邻起点的训练资料重叠，标签窗口也可能重叠，因此各误差并不独立。
Steps from a row's own time until its label is published.: 从样本时刻到其标签成熟所需的步数。
Latest row whose label is published by the origin.: 起点处标签已成熟的最大合法样本时刻。
Rows to leave out between training and test, as scikit-learn's TimeSeriesSplit counts them.:
  训练与测试之间应空出的样本数，按 scikit-learn 的 TimeSeriesSplit 计。
Forecast origin.: 预测起点。
Time of the latest value that is published.: 已发布的最新数值的时刻。
Origin at which the model in use was fitted.: 所用模型的拟合起点。
'Times of the rows trained on: values, or for ridge the origins whose labels are mature.':
  训练资料的时刻：已知数值的时刻，岭回归则为标签已成熟的起点。
First and last time that the label covers.: 标签窗口的起止时刻。
Forecast of the label.: 标签的预测值。
The label, once it is published.: 发布后的真实标签。
Forecast error.: 预测误差。
Mean squared error.: 均方误差。
Root mean squared error.: 均方根误差。
Mean absolute error.: 平均绝对误差。
Models fitted.: 拟合次数。
Pairs of origins whose label windows overlap.: 标签窗口重叠的起点对。
the series ends before the label of origin {0}: 序列在起点 {0} 的标签之前就已结束
too little is known at origin {0} to fit the forecaster: 起点 {0} 处的已知信息不足以拟合

# conformal and conformal-coverage
The threshold, interval, p-value or prediction set of split conformal prediction.:
  加权分割共形的阈值、区间、p 值或预测集合。
Calibration point $i$ has score $s_i$ and weight $w_i$, the test point has weight $w_{n+1}$, and the coverage is $1 - \alpha$.:
  第 $i$ 个校准分数为 $s_i$，权重为 $w_i$；目标新输入的权重为 $w_{n+1}$；要求覆盖 $1 - \alpha$。
The calibration points are independent of each other, of the test point, and of the fitting of the score.:
  校准点彼此独立，也独立于测试点和分数函数的拟合。
The weights are the true density ratio. Estimated weights can lose coverage, up to their total variation.:
  权重是真实的密度比。估计的权重可能损失覆盖，至多损失其总变差。
'Coverage is marginal: an average over calibration samples and test points.':
  覆盖是边际的，即对校准样本和测试点取平均。
Distinct calibration scores, ascending.: 不同的校准分数，从小到大。
Calibration weight at or below each score.: 不超过各分数的校准权重之和。
Total weight, with the test point's.: 总质量，含测试点。
Share of the total weight at or below each score.: 有限累计质量。
Share of the total weight on finite scores.: 有限质量。
The test point's share, placed at infinity.: 测试点的无穷大原子。
Least score whose cumulative mass reaches the coverage.: 阈值：累计质量达到覆盖要求的最小分数。
Prediction interval, for scores that are absolute errors.: 预测区间，分数取绝对误差。
Largest test weight for which the threshold is finite.: 使阈值保持有限的最大新输入权重。
Mass at or above the test score, with the atom.: 不低于测试分数的质量，含无穷大原子。
The threshold if the test point had each label, and that label's weight.: 测试点取各标签及其权重时的阈值。
Labels whose score is within their threshold.: 预测集合：分数不超过各自阈值的标签。
the calibration points have no weight: 校准点的权重全为零
the finite scores hold less mass than the coverage asks for: 有限质量小于要求的覆盖
the threshold is negative, so the interval is empty: 阈值为负，区间为空
The chance that a conformal set covers, summed over every calibration sample and test point.:
  对一切校准样本与测试点求和得到的边际覆盖。
Stratum $x$ has share $s_x$ in the source and $t_x$ in the target, and the coverage is $1 - \alpha$.:
  第 $x$ 层的源输入比例为 $s_x$，目标比例为 $t_x$；要求覆盖 $1 - \alpha$。
Points are independent, and the scores within a stratum are alike in the source and the target.:
  各点相互独立，且每层内的分数分布在源与目标之间相同。
Weight used for each stratum.: 各层使用的权重。
Chance that the test point is covered.: 测试点被覆盖的概率。
Chance that the threshold is infinite.: 阈值为无穷大的概率。
Coverage that is guaranteed with these weights.: 这组权重能保证的覆盖。

# calibration
How well forecast probabilities match the frequencies that follow them.:
  概率校准：报告概率与条件正例率的吻合程度。
Record $i$ of $n$ has forecast $p_i$ and outcome $y_i$, and $b$ is a bin.:
  $n$ 条记录中，第 $i$ 条的报告概率为 $p_i$，标签为 $y_i$；$b$ 表示分箱。
The records were not used to fit the forecasts. The binned errors depend on the choice of bins.:
  这些记录未用于拟合报告概率。分箱误差依赖于分箱的选择。
Brier score.: Brier 分数。
Edges between the bins.: 分箱边界。
Records in each bin. Empty bins are dropped.: 各箱的记录数，空箱不计。
Mean forecast in each bin.: 各箱的平均报告概率。
Share of ones in each bin.: 各箱的正例率。
Expected calibration error.: 期望校准误差。
Largest calibration error of a bin.: 最大分箱误差。
Share of ones.: 正例率。
Reliability term.: 可靠度项。
Resolution term.: 分辨力项。
Uncertainty term.: 不确定性项。
What the forecasts' spread within the bins adds to the Brier score.:
  箱内报告概率的差异对 Brier 分数的贡献。
Isotonic calibration at each distinct probability.: 各报告概率处的保序校准值。

# horvitz-thompson
A pool's mean loss, from a selective but random choice of what to label.:
  选择性标注审计：由随机补标恢复池平均损失。
Unit $i$ of $N$ has value $y_i$, $S$ is the sample, and $\pi_{ij}$ is the chance that two units are both drawn. Stratum $h$ has $N_h$ units of variance $S_h^2$, of which $n_h$ are drawn, of variance $s_h^2$.:
  资料池共 $N$ 个单位，第 $i$ 个的取值为 $y_i$；$S$ 是样本，$\pi_{ij}$ 是联合纳入概率。第 $h$ 层有 $N_h$ 个单位，方差为 $S_h^2$；从中抽取 $n_h$ 个，样本方差为 $s_h^2$。
The units were drawn by the stated design. The pool is fixed, and nothing is said beyond it.:
  样本确按所述设计抽取。资料池是固定的，结论不推及池外。
Chance that each unit is drawn.: 各单位的纳入概率。
Whether every unit can be drawn.: 纳入概率是否都为正。
Total of the pool.: 池总量。
Mean of the pool.: 池平均值。
Mean of the estimated total, over the design.: 总量估计的设计期望。
Variance of the estimated total, over the design.: 总量估计的设计方差。
Least and greatest mean, over the values that cannot be observed.:
  识别缺口：不可观测的值任意取值时，池平均值的范围。
Estimated total of the units that can be drawn.: 可纳入单位的总量估计。
Estimated mean of the pool.: 池平均值的估计。
Unbiased estimate of the variance of the total. It can be negative.: 总量方差的无偏估计，可能为负。
some units can never be drawn: 有些单位的纳入概率为零
some pair of units can never be drawn together: 有一对单位的联合纳入概率为零
the sample is empty: 样本为空

# Arithmetic
a negative number has no square root: 负数没有平方根
only a positive number has a logarithm: 只有正数才有对数
infinity minus infinity has no value: 无穷大减无穷大没有意义
zero times infinity has no value: 零乘无穷大没有意义

# Inputs
input records: 记录
input candidates: 候选
input outer: 外折
input inner: 内折
input calibration: 校准
input base_share: 基础拟合占比
input weighting: 计权单位
input average: 平均方式
input loss: 损失
input sizes: 实体大小
input losses: 群损失
input records_per_entity: 每个实体的记录数
input train_probability: 进入训练侧的概率
input assignments: 数据角色
input rows: 矩阵的行
input classes: 类别
input outcomes: 预测结果
input confusion_counts: 源验证集计数
input confusion_rates: 混淆矩阵
input source_records: 源记录
input target_records: 目标记录
input source_counts: 源预测计数
input target_counts: 目标预测计数
input target_rates: 目标预测比例
input source_prior: 源先验
input cost: 代价
input posterior: 后验
input repair: 修正方式
input soft_rows: 概率行的处理
input confidence: 置信水平
input perturbed: 扰动
input source_scores: 源分数
input target_scores: 目标分数
input bandwidth: 带宽
input features: 特征
input source: 源
input target: 目标
input weights: 权重
input kernel: 核函数
input model: 模型
input train: 训练集
input validation: 验证集
input predictions: 预测形式
input delta: 奇异值门槛
input loss_range: 损失范围
input strata: 分层
input target_share: 来源分类训练中的目标占比
input estimated_posterior: 估计的来源后验
input horizon: 预测步长
input delay: 发布延迟
input label: 标签形式
input origin: 起点
input series: 序列
input origins: 各预测起点
input forecaster: 预测方法
input window: 训练窗口
input refit: 重拟合间隔
input lags: 滞后阶数
input penalty: 惩罚系数
input coverage: 要求的覆盖
input test_weight: 新输入权重
input prediction: 点预测
input test_score: 测试分数
input label_scores: 各标签的分数
input label_weights: 标签权重
input scores: 分数
input score_rates: 各层的分数分布
input size: 校准样本数
input bins: 分箱数
input closed: 分箱的闭端
input strategy: 分箱方式
input values: 各单位的取值
input sample_sizes: 各层样本量
input design: 抽样设计
input sample: 样本
