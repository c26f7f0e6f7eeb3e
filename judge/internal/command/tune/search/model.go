package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// An observation is a setting's mean over the deals of one batch.
type observation struct {
	setting Setting
	value   float64
	batch   int
	luck    float64 // the variance that the whole batch shares, from its deals
	noise   float64 // the variance that is its own
	// shortfall is how far it is below the best. The model may fit it that much
	// less closely, so that the region which counts shrinks around the top.
	shortfall float64
}

// A model is a Gaussian process over settings: a smooth surface, a rough one,
// and a curve for each parameter alone.
type model struct {
	space space
	// weights are fitted. After the named ones, each parameter has one for how
	// fast the surfaces change along it, and one for the size of its own curve.
	weights []float64

	data         []observation
	centre, unit float64 // of the values; the weights are in units squared
	factor       mat.Cholesky
	solved       mat.VecDense // the covariance's inverse, times the values
	squares      []float64    // scratch, for distances
}

const (
	smoothWeight = iota
	roughWeight
	noiseWeight
	shortfallWeight
	namedWeights
)

const (
	roughness  = 16 // how much faster the rough surface changes, squared
	curveSpeed = 8  // the same for a parameter's own curve
	levelPrior = 4  // the variance of the overall level
)

// prior gives a weight's likely value, and the standard deviation of its logarithm.
func prior(weight int) (likely, spread float64) {
	if weight < namedWeights {
		return [...]float64{2, 0.01, 0.01, 0.003}[weight], 2
	}
	return [...]float64{0.3, 0.02}[(weight-namedWeights)%2], 1.5
}

func newModel(sp space) *model {
	m := &model{space: sp, weights: make([]float64, namedWeights+2*len(sp)), squares: make([]float64, len(sp))}
	for i := range m.weights {
		m.weights[i], _ = prior(i)
	}
	return m
}

// kernel is the covariance of two settings before any game. It adds its
// derivative by each weight's logarithm, times pull, to slopes unless that is nil.
func (m *model) kernel(a, b Setting, pull float64, slopes []float64) float64 {
	m.space.distances(a, b, m.squares)
	own := m.weights[namedWeights:]
	var distance, curves float64
	for i, square := range m.squares {
		distance += own[2*i] * square
		curve := own[2*i+1] / (1 + curveSpeed*square)
		if curves += curve; slopes != nil {
			slopes[namedWeights+2*i+1] += pull * curve
		}
	}
	far, near := 1/(1+distance), 1/(1+roughness*distance)
	smooth, rough := m.weights[smoothWeight]*far*far, m.weights[roughWeight]*near*near
	if slopes != nil {
		slopes[smoothWeight] += pull * smooth
		slopes[roughWeight] += pull * rough
		for i, square := range m.squares {
			slopes[namedWeights+2*i] -= 2 * pull * (smooth*far + roughness*rough*near) * own[2*i] * square
		}
	}
	return levelPrior + smooth + rough + curves
}

// observe replaces the data, and keeps the weights.
func (m *model) observe(data []observation) {
	values := mat.NewVecDense(len(data), nil)
	for i, o := range data {
		values.SetVec(i, o.value)
	}
	m.data = data
	if m.centre, m.unit = stat.PopMeanStdDev(values.RawVector().Data, nil); !(m.unit > 1e-12*math.Abs(m.centre)) {
		m.unit = 1
	}
	covariance := mat.NewSymDense(len(data), nil)
	for i, a := range data {
		values.SetVec(i, (a.value-m.centre)/m.unit)
		for j, b := range data[:i+1] {
			k := m.kernel(a.setting, b.setting, 0, nil)
			if a.batch == b.batch {
				k += m.scaled(a.luck)
			}
			if i == j {
				k += m.noise(a)
			}
			covariance.SetSym(j, i, k)
		}
	}
	m.factor.Factorize(covariance) // the bounds on weights and noise keep it positive
	m.solved.Reset()
	m.factor.SolveVecTo(&m.solved, values)
}

// scaled is a variance in the model's units.
func (m *model) scaled(variance float64) float64 { return min(variance/m.unit/m.unit, 1e4) }

func (m *model) noise(o observation) float64 {
	return 1e-6 + m.scaled(o.noise) + m.weights[noiseWeight] + m.weights[shortfallWeight]*m.scaled(o.shortfall*o.shortfall)
}

// fit moves the weights towards the most probable, by Rprop: each takes longer
// steps while its slope keeps its sign.
func (m *model) fit(data []observation, steps int) {
	strides, previous := slices.Repeat([]float64{0.4}, len(m.weights)), make([]float64, len(m.weights))
	for m.observe(data); steps > 0; steps-- {
		for i, slope := range m.slopes() {
			if slope*previous[i] > 0 {
				strides[i] *= 1.2
			} else if slope*previous[i] < 0 {
				strides[i] /= 2
			}
			m.weights[i], previous[i] = min(max(m.weights[i]*math.Exp(math.Copysign(strides[i], slope)), 1e-7), 1e4), slope
		}
		m.observe(data)
	}
}

// slopes is the derivative of the weights' log probability, by their logarithms.
func (m *model) slopes() []float64 {
	slopes := make([]float64, len(m.weights))
	for i, weight := range m.weights {
		likely, spread := prior(i)
		slopes[i] = math.Log(likely/weight) / (spread * spread)
	}
	var inverse mat.SymDense
	m.factor.InverseTo(&inverse)
	for i, a := range m.data {
		for j := i; j < len(m.data); j++ {
			pull := m.solved.AtVec(i)*m.solved.AtVec(j) - inverse.At(i, j)
			if i == j {
				pull /= 2
				slopes[noiseWeight] += pull * m.weights[noiseWeight]
				slopes[shortfallWeight] += pull * m.weights[shortfallWeight] * m.scaled(a.shortfall*a.shortfall)
			}
			m.kernel(a.setting, m.data[j].setting, pull, slopes)
		}
	}
	return slopes
}

// mean is the value that the model expects of a setting.
func (m *model) mean(s Setting) float64 {
	sum := 0.0
	for i, o := range m.data {
		sum += m.kernel(s, o.setting, 0, nil) * m.solved.AtVec(i)
	}
	return m.centre + m.unit*sum
}

// covariance is the doubt that is left about some settings, in the model's units.
func (m *model) covariance(settings []Setting) *mat.Dense {
	known := mat.NewDense(len(m.data), len(settings), nil)
	for i, o := range m.data {
		for j, s := range settings {
			known.Set(i, j, m.kernel(o.setting, s, 0, nil))
		}
	}
	m.factor.RawU().(*mat.TriDense).SolveTo(known, true, known)
	var left mat.Dense
	left.Mul(known.T(), known)
	left.Apply(func(i, j int, explained float64) float64 {
		return m.kernel(settings[i], settings[j], 0, nil) - explained
	}, &left)
	return &left
}

// doubt is the variance of the difference between setting i of a covariance and its first.
func doubt(covariance *mat.Dense, i int) float64 {
	return max(covariance.At(i, i)-2*covariance.At(0, i)+covariance.At(0, 0), 1e-12)
}
