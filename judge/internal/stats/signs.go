package stats

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// Signs counts the deals on which one bot had more of something than another.
// Between equal bots, each such deal is the toss of a coin.
type Signs struct{ more, fewer int }

// Add counts a deal on which the two bots had these counts.
func (s *Signs) Add(a, b int) {
	if a > b {
		s.more++
	} else if a < b {
		s.fewer++
	}
}

// Leaning is 1 if a has more beyond luck, -1 if b has, and otherwise 0, by a
// one-sided test that allows for one look only.
func (s *Signs) Leaning() int {
	coin := distuv.Binomial{N: float64(s.more + s.fewer), P: 0.5}
	if s.more == s.fewer || coin.CDF(float64(min(s.more, s.fewer))) >= Alpha {
		return 0
	}
	return cmp.Compare(s.more, s.fewer)
}

// Clear reports whether the two differ, and one may ask after every deal: between
// equal bots, the chance that it is ever true is at most 1%. It takes odds of 100
// to 1 that the coin has some bias, all being as likely, rather than none.
func (s *Signs) Clear() bool {
	n := float64(s.more + s.fewer)
	return float64(n*math.Ln2)-math.Log(n+1)-combin.LogGeneralizedBinomial(n, float64(s.more)) >= math.Log(100)
}
