package lineup

// order arranges each lineup round the table so that bots follow those that
// they have followed least, and adds the outcome to follows. Rotating a lineup
// keeps this order, and in many games it matters who moves just before you.
func order(lineups [][]int, follows *square) {
	const passes = 4
	for pass := range passes {
		for _, members := range lineups {
			if pass > 0 {
				follows.addCircle(members, -1)
			}
			lowest := follows.sumCircle(members)
			for i := range members {
				for j := 1; j < i; j++ {
					members[i], members[j] = members[j], members[i]
					if sum := follows.sumCircle(members); sum < lowest {
						lowest = sum
					} else {
						members[i], members[j] = members[j], members[i]
					}
				}
			}
			follows.addCircle(members, 1)
		}
	}
}

func (s *square) addCircle(members []int, amount int) {
	for i, bot := range members {
		s.add(bot, members[(i+1)%len(members)], amount)
	}
}

func (s *square) sumCircle(members []int) (sum int) {
	for i, bot := range members {
		sum += s.of(bot, members[(i+1)%len(members)])
	}
	return sum
}
