package sandbox

// stackBytes is just under the most that macOS allows.
const stackBytes = 63 << 20

func inheritedOnThisSystem() []inheritedLimit { return nil }
