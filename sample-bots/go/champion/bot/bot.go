package bot

import "math/rand/v2"

// Work is counted in cards assessed. A game gets a fixed amount, by the number
// of cards dealt.
const (
	workPerCard = 80_000
	usualWork   = 3_500_000

	// Thousands of cards earn more than the usual work.
	workPerCardOfMany = 2_000
	mostWork          = 18_000_000
)

// A bot plays one game.
type bot struct {
	simulator
	rng  *rand.Rand
	work int // for the whole game
	now  position
	live []card // kept, and not yet decided
}

func newBot(seat int, seed uint64) *bot {
	return &bot{simulator: simulator{seat: seat}, rng: rand.New(rand.NewPCG(seed, 0))}
}

// keep returns the indexes of the cards to play for.
func (b *bot) keep(dealt []card) []int {
	n := len(dealt)
	b.work = max(min(n*workPerCard, usualWork), min(n*workPerCardOfMany, mostWork))
	b.style = styleFor(n)

	plan := makePlan(dealt, b.style, b.rng, b.work/10)
	b.now = plan.start
	keep := b.selectCards(&b.now, dealt, plan.edges(dealt), b.rng, b.work*4/10)
	for _, i := range keep {
		b.live = append(b.live, dealt[i])
	}
	return keep
}

// turn returns our move, given all the moves so far.
func (b *bot) turn(moves []move) move {
	for _, m := range moves[b.now.placed:] {
		b.now.play(m)
	}
	b.live, _ = b.now.undecided(b.live)
	if b.now.inHand == handSize && b.now.placed > 0 {
		b.turnPlan(&b.now, b.live)
	}
	return b.search(&b.now, b.live, b.rng, b.work/2/(handSize-1))
}
