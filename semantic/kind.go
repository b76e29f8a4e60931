package semantic

import "strings"

// IsLandmark reports whether n is one of the ARIA landmarks.
func (n *Node) IsLandmark() bool {
	switch n.Role {
	case "banner", "navigation", "main", "complementary", "contentinfo", "search", "form", "region":
		return true
	}
	return false
}

// IsDialog reports whether n is a dialog by its role.
func (n *Node) IsDialog() bool { return n.Role == "dialog" || n.Role == "alertdialog" }

// IsCollection reports whether n holds items by its role, as a list, a table or a menu does.
func (n *Node) IsCollection() bool {
	switch n.Role {
	case "list", "table", "grid", "treegrid", "tree", "feed", "menu", "menubar", "listbox", "tablist", "radiogroup", "toolbar":
		return true
	}
	return false
}

// IsField reports whether n is a control that holds a value which a person types or picks.
func (n *Node) IsField() bool {
	switch n.Role {
	case "textbox", "searchbox", "spinbutton", "combobox", "slider":
		return true
	}
	return n.Tag == "select"
}

// IsToggle reports whether n is a control that is checked or not.
func (n *Node) IsToggle() bool {
	switch n.Role {
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio":
		return true
	}
	return false
}

// HasOwnText reports whether a child of n is visible text that is not blank.
func (n *Node) HasOwnText() bool {
	for _, c := range n.Children {
		if c.IsText() && c.Visibility.Visible && !c.Generated && strings.TrimSpace(c.Text) != "" {
			return true
		}
	}
	return false
}

// Listed reports whether n belongs in a full list of the page: it is visible, and is a control, has a role that gives
// structure, or holds text of its own outside any control. Wrappers are not listed.
func (n *Node) Listed() bool {
	if n.IsText() || !n.Visibility.Visible {
		return false
	}
	if n.Control {
		return true
	}
	switch n.Role {
	case "generic", "none", "rowgroup", "paragraph", "cell", "separator":
		return n.HasOwnText() && !n.namesControl()
	case "img":
		return n.Name != "" && !n.namesControl()
	}
	return true
}

// namesControl reports whether n is part of the name of a control around it.
func (n *Node) namesControl() bool {
	const reach = 6
	for a := range n.Ancestors() {
		if a.Control {
			return a.NameFrom == NameContent
		}
		if n.Depth-a.Depth >= reach {
			break
		}
	}
	return false
}
