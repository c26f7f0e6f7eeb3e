package bot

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
	lastSlot:  0.42,
	crowding:  0.33,
	firmness:  curve{0.35, 0.35, 0.10},
	leastLean: 0.040,
	freedom:   curve{1.34, 0.94, 0.25},
	rivalry:   0.82,
	steering: neighbours{
		absent:  {0.32},
		onBoard: {0.32, 0.90},
		inHand:  {0.35, 0.32, 0.61},
		hidden:  {0.78, 1.18, 0.94, 1.90},
	},
	patience: neighbours{
		absent:  {0.05},
		onBoard: {0.05, 0.10},
		inHand:  {0.12, -0.01, 0.23},
		hidden:  {0.68, 0.88, 1.07, 1.21},
	},
	waitLuck:       curve{0.02, 0.79, 0.19},
	waitAim:        curve{1.29, 0.52, 0.88},
	blocking:       curve{1.38, 1.49, 1.05},
	lastSlotPrice:  curve{1.16, 1.11, 0.80},
	spareSlotPrice: curve{0.19, 0.48, 0.39},
	urgency:        curve{0.68, 1.56, 1.48},
	optimism:       0.6,
	boldness:       0.45,
}

// planned suits many cards: it holds to a layout that serves most of them.
var planned = style{
	lastSlot:  0.25,
	crowding:  0.45,
	firmness:  curve{1.88, 1.14, 1.32},
	leastLean: 0.007,
	freedom:   curve{1.89, 0.50, 0.69},
	rivalry:   1.52,
	steering: neighbours{
		absent:  {0.01},
		onBoard: {0.01, 0.16},
		inHand:  {1.16, 1.12, 1.57},
		hidden:  {0.94, -0.01, 1.77, 0.51},
	},
	patience: neighbours{
		absent:  {0.15},
		onBoard: {0.15, -0.55},
		inHand:  {0.40, 0.23, -0.44},
		hidden:  {0.69, 0.71, 0.23, 0.69},
	},
	waitLuck:       curve{0.69, 0.18, 0.37},
	waitAim:        curve{0.69, 1.05, 0.71},
	blocking:       curve{1.58, 1.76, 1.82},
	lastSlotPrice:  curve{-0.43, 0.79, 1.15},
	spareSlotPrice: curve{-0.31, 0.14, 0.22},
	urgency:        curve{1.77, 1.60, 2.43},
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
