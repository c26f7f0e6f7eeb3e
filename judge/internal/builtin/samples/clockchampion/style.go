// Code generated from sample-bots/go/champion/style.go by go generate. DO NOT EDIT.

package clockchampion

// A style is the bot's judgement, as numbers. They were found by nudging them
// all at random, and moving towards the nudges that scored more on equal deals.
type style struct {
	// Where letters will end up.
	lastSlot  float32 // how likely an hour's last slot is to wait for us, against an empty hour
	crowding  float32 // how far our leans push the opponents' letters aside
	firmness  curve   // how strongly a letter leans to its best hours
	leastLean float32 // and how little it can lean to any other

	// What a letter in hand adds to a card.
	freedom  curve      // how far a letter's only card sways its placing
	rivalry  float32    // how fast that falls when more cards share the letter
	steering neighbours // how much a free letter raises the card's chance
	patience neighbours // how much the card gains from holding the letter back

	// What a move costs.
	waitLuck       curve // waiting earns this much of a letter's worth in a random slot,
	waitAim        curve // and this much of its worth where it leans
	blocking       curve // the weight of a slot's worth to the opponents' letters
	lastSlotPrice  curve // the weight of its worth to ours, if it fills the hour
	spareSlotPrice curve // and if it doesn't
	urgency        curve // how much a letter's own claim on the slot counts for the move

	// Which cards to keep.
	optimism float32 // added to the plan's guess at each card's edge
	boldness float32 // how soon a card's edge counts as certain
}

// manyCards is the number of dealt cards from which planned beats watchful.
const manyCards = 300

func styleFor(dealt int) *style {
	if dealt < manyCards {
		return &watchful
	}
	return &planned
}

// watchful suits a few cards: it waits to see where their letters fall.
var watchful = style{
	lastSlot:  0.43,
	crowding:  0.47,
	firmness:  curve{0.30, 0.38, 0.16},
	leastLean: 0.045,
	freedom:   curve{1.33, 0.91, 0.13},
	rivalry:   0.80,
	steering: neighbours{
		absent:  {0.25},
		onBoard: {0.25, 1.01},
		inHand:  {0.28, 0.44, 0.40},
		hidden:  {0.92, 1.14, 0.92, 2.16},
	},
	patience: neighbours{
		absent:  {0.07},
		onBoard: {0.07, -0.07},
		inHand:  {0.10, 0.14, 0.12},
		hidden:  {0.79, 0.89, 1.61, 1.19},
	},
	waitLuck:       curve{0.04, 0.74, 0.22},
	waitAim:        curve{1.50, 0.63, 0.81},
	blocking:       curve{0.63, 1.42, 1.24},
	lastSlotPrice:  curve{0.90, 0.97, 0.94},
	spareSlotPrice: curve{0.23, 0.46, 0.33},
	urgency:        curve{0.49, 1.54, 1.56},
	optimism:       0.6,
	boldness:       0.45,
}

// planned suits many cards: it holds to a layout that serves most of them.
var planned = style{
	lastSlot:  0.34,
	crowding:  0.50,
	firmness:  curve{1.17, 1.07, 0.50},
	leastLean: 0.013,
	freedom:   curve{0.59, 0.75, 0.55},
	rivalry:   0.97,
	steering: neighbours{
		absent:  {0.09},
		onBoard: {0.09, 0.24},
		inHand:  {1.02, 1.42, 1.19},
		hidden:  {0.92, 0.16, 1.21, 0.48},
	},
	patience: neighbours{
		absent:  {0.31},
		onBoard: {0.31, -0.39},
		inHand:  {0.31, 0.59, -0.23},
		hidden:  {0.39, 0.45, 0.43, 1.17},
	},
	waitLuck:       curve{0.87, 0.17, 0.23},
	waitAim:        curve{0.40, 0.91, 0.77},
	blocking:       curve{1.28, 1.37, 1.00},
	lastSlotPrice:  curve{0.54, 0.36, 0.71},
	spareSlotPrice: curve{-0.14, 0.15, 0.20},
	urgency:        curve{0.56, 1.46, 0.93},
	optimism:       0.2,
	boldness:       0.75,
}

// forPlanning adapts a style to cards that we may not keep, and so don't compete.
func (s style) forPlanning() style {
	s.freedom, s.rivalry, s.crowding = curve{0.3, 0.3, 0.3}, 0, 0.8
	return s
}

// A curve is a number that changes as the game goes on.
type curve struct {
	early, middle, late float32 // with 8, 5 and 2 letters in hand
}

func (c *curve) at(p *position) float32 {
	if p.inHand >= 5 {
		return c.middle + (c.early-c.middle)*float32(p.inHand-5)/3
	}
	return c.middle + (c.late-c.middle)*float32(5-max(p.inHand, 2))/3
}

// neighbours holds a number for a letter, by what is on either side of it in a
// chain. Left and right are alike, so only the lower triangle is filled in.
type neighbours [numStatuses][numStatuses]float32

func (n *neighbours) between(left, right status) float32 {
	return n[max(left, right)][min(left, right)]
}
