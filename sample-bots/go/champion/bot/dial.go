package bot

// A dial holds one number for each hour.
//
// The bot spends most of its time in this file, so loops are written out.
type dial [numHours]float32

// anyHour puts no condition on a letter's hour.
var anyHour = dial{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}

// times multiplies, and rounds the product before anything is added to it.
// Some processors would otherwise skip that rounding, and play other games.
func times(a, b float32) float32 { return float32(a * b) }

func (d *dial) sum() (total float32) {
	for _, x := range d {
		total += x
	}
	return total
}

// normalize scales d so that it sums to 1.
func (d *dial) normalize() {
	by := 1 / d.sum()
	for h := range d {
		d[h] *= by
	}
}

func (d *dial) dot(e *dial) float32 {
	var even, odd float32
	for h := 0; h < numHours-1; h += 2 {
		even += times(d[h], e[h])
		odd += times(d[h+1], e[h+1])
	}
	return even + odd
}

// add adds e, times a factor, to d.
func (d *dial) add(e *dial, by float32) {
	for h := 0; h < numHours-3; h += 4 {
		d[h] += times(e[h], by)
		d[h+1] += times(e[h+1], by)
		d[h+2] += times(e[h+2], by)
		d[h+3] += times(e[h+3], by)
	}
}

// setProduct makes d the hour-by-hour product of a and b.
func (d *dial) setProduct(a, b *dial) {
	d[0], d[1], d[2], d[3] = a[0]*b[0], a[1]*b[1], a[2]*b[2], a[3]*b[3]
	d[4], d[5], d[6], d[7] = a[4]*b[4], a[5]*b[5], a[6]*b[6], a[7]*b[7]
	d[8], d[9], d[10], d[11] = a[8]*b[8], a[9]*b[9], a[10]*b[10], a[11]*b[11]
}

// A direction is a way along a card's chain.
type direction int

const (
	forward direction = iota
	backward
)

// setSpread carries a chance across one link. If a letter is at each hour with
// chance a×b, then d becomes the chance that the link holds, for each hour of
// the next letter (forward) or of the previous one (backward).
func (d *dial) setSpread(a, b *dial, dir direction) {
	v0, v1, v2, v3 := times(a[0], b[0]), times(a[1], b[1]), times(a[2], b[2]), times(a[3], b[3])
	v4, v5, v6, v7 := times(a[4], b[4]), times(a[5], b[5]), times(a[6], b[6]), times(a[7], b[7])
	v8, v9, v10, v11 := times(a[8], b[8]), times(a[9], b[9]), times(a[10], b[10]), times(a[11], b[11])
	p0, p2, p4, p6, p8, p10 := v0+v1, v2+v3, v4+v5, v6+v7, v8+v9, v10+v11

	// Backward, each hour gets the sum of the five after it. Forward, it needs
	// the five before it, which are the five after the opposite hour.
	low, high := (*[6]float32)(d[:6]), (*[6]float32)(d[6:])
	if dir == forward {
		low, high = high, low
	}
	low[0], low[1] = v1+(p2+p4), (p2+p4)+v6
	low[2], low[3] = v3+(p4+p6), (p4+p6)+v8
	low[4], low[5] = v5+(p6+p8), (p6+p8)+v10
	high[0], high[1] = v7+(p8+p10), (p8+p10)+v0
	high[2], high[3] = v9+(p10+p0), (p10+p0)+v2
	high[4], high[5] = v11+(p0+p2), (p0+p2)+v4
}

// arcs marks the five hours after hour 0, on two and a half turns of the clock.
var arcs = [30]float32{1: 1, 1, 1, 1, 1, 13: 1, 1, 1, 1, 1, 25: 1, 1, 1, 1, 1}

// setArc is setSpread for a letter that is known to be at an hour.
func (d *dial) setArc(hour int8, dir direction) {
	if dir == forward {
		*d = dial(arcs[numHours-hour:])
	} else {
		*d = dial(arcs[numHours+numHours/2-hour:])
	}
}

// rotate moves every number one hour clockwise.
func (d *dial) rotate() {
	last := d[numHours-1]
	copy(d[1:], d[:])
	d[0] = last
}
