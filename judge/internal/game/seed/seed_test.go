package seed

import (
	"encoding/hex"
	"testing"
)

func TestDeriveIsSHA256OfLengthsAndLabels(t *testing.T) {
	// printf '\0\0\0\0\0\0\0\2ab\0\0\0\0\0\0\0\1c' | sha256sum
	const want = "601d5476e2ccfe2c87a2bba7a322659734a05749d5b5aa781f513e4912db0d5f"
	if got := Derive("ab", "c"); hex.EncodeToString(got[:]) != want {
		t.Errorf("got %x", got)
	}
	if Derive("ab", "c") == Derive("a", "bc") {
		t.Error("labels run into each other")
	}
}

func TestEveryOrderIsDrawnEquallyOften(t *testing.T) {
	const draws, orders = 48_000, 24
	random, counts := Derive("test").Rand(), map[string]float64{}
	for range draws {
		counts[string(Draw(random, []byte("abcd"), 4))]++
	}
	chiSquare := 0.0
	for _, count := range counts {
		chiSquare += (count - draws/orders) * (count - draws/orders) / (draws / orders)
	}
	const critical = 49.7 // 23 degrees of freedom, p = 0.001
	if len(counts) != orders || chiSquare > critical {
		t.Errorf("%d orders, chi-square %.1f", len(counts), chiSquare)
	}
}
