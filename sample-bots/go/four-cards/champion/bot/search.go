package bot

import (
	"container/heap"
	"math/bits"
	"slices"
)

// A table has a bit for each card that is face down, and a flip a bit for each
// card that it flips. Since the goblin can turn any table, tables that differ
// by a turn are possible together: they form one shape. Eight cards have 36.
type shapeSet uint64

type puzzle struct {
	shapes [][]uint // the tables of each shape that has not won
	wins   int      // how many tables win
	// leadsTo[f][s] is what becomes of shape s under a flip of shape f.
	leadsTo [][]shapeSet
	flips   []uint // one of each shape: its turns have the same effect
}

func newPuzzle(cards int, goal string) *puzzle {
	allDown := uint(1)<<cards - 1
	p := &puzzle{wins: 1}
	if goal == "same" {
		p.wins = 2
	}
	shapeOf := make([]shapeSet, allDown+1) // empty for a table that wins
	for table := uint(1); table <= allDown; table++ {
		if shapeOf[table] != 0 {
			continue
		}
		p.flips = append(p.flips, table)
		if goal == "same" && table == allDown {
			continue
		}
		var shape []uint
		for t := table; shapeOf[t] == 0; t = (t<<1 | t>>(cards-1)) & allDown {
			shapeOf[t] = 1 << len(p.shapes)
			shape = append(shape, t)
		}
		p.shapes = append(p.shapes, shape)
	}
	for _, flip := range p.flips {
		leadsTo := make([]shapeSet, len(p.shapes))
		for s, shape := range p.shapes {
			for _, table := range shape {
				leadsTo[s] |= shapeOf[table^flip]
			}
		}
		p.leadsTo = append(p.leadsTo, leadsTo)
	}
	return p
}

// fewestMoves is a lower bound for winning from a set. Against goblins that
// never turn the table, one flip removes no more tables than there are wins.
func (p *puzzle) fewestMoves(possible shapeSet) int {
	tables := 0
	for rest := uint64(possible); rest != 0; rest &= rest - 1 {
		tables += len(p.shapes[bits.TrailingZeros64(rest)])
	}
	return (tables + p.wins - 1) / p.wins
}

func (p *puzzle) after(possible shapeSet, flip int) (next shapeSet) {
	for rest := uint64(possible); rest != 0; rest &= rest - 1 {
		next |= p.leadsTo[flip][bits.TrailingZeros64(rest)]
	}
	return next
}

// A node is a set of possible shapes, and the last flip of a way to it.
type node struct {
	possible     shapeSet
	moves, bound int // so far, and at least in all
	flip         uint
	parent       *node
}

// solve is an A* search for the empty set. It returns a shortest plan, or nil
// once it has seen every set that can be reached.
func (p *puzzle) solve() []uint {
	frontier := &queue{{possible: 1<<len(p.shapes) - 1}}
	done := map[shapeSet]bool{}
	for frontier.Len() > 0 {
		n := heap.Pop(frontier).(*node)
		if n.possible == 0 {
			return n.plan()
		}
		if done[n.possible] {
			continue
		}
		done[n.possible] = true
		for f, flip := range p.flips {
			if next := p.after(n.possible, f); !done[next] {
				heap.Push(frontier, &node{next, n.moves + 1, n.moves + 1 + p.fewestMoves(next), flip, n})
			}
		}
	}
	return nil
}

func (n *node) plan() []uint {
	var plan []uint
	for ; n.parent != nil; n = n.parent {
		plan = append(plan, n.flip)
	}
	slices.Reverse(plan)
	return plan
}

// A queue yields the node with the lowest bound, and of those the furthest on.
type queue []*node

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return q[i].bound < q[j].bound || q[i].bound == q[j].bound && q[i].moves > q[j].moves
}

func (q *queue) Push(n any) { *q = append(*q, n.(*node)) }
func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
