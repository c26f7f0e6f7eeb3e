package proc

// Unasked takes a reply that the program has sent without being asked, if
// there is one. It never waits.
func (c *Conn) Unasked() []byte {
	c.read(c.process.Stdout)
	return c.stdout.take()
}
