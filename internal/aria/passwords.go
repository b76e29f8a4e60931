package aria

import "strings"

// Passwords returns what the password fields hold. Build leaves that out of the tree.
func (c *Capture) Passwords() (values []string) {
	for _, part := range c.Parts {
		s := &part.Snapshot
		for d := range s.Documents {
			nodes := &s.Documents[d].Nodes
			nodes.InputValue.each(len(nodes.Parent), func(i int, value int32) {
				for row := nodes.Attributes.row(i); len(row) >= 2; row = row[2:] {
					if s.text(row[0]) == "type" && strings.EqualFold(s.text(row[1]), "password") && s.text(value) != "" {
						values = append(values, s.text(value))
					}
				}
			})
		}
	}
	return values
}
