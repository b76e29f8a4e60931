package aria

import (
	"strconv"
	"strings"

	"github.com/dpcli/dpcli/internal/lazy"
	"github.com/dpcli/dpcli/semantic"
)

const widgetRoles = `button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider
	spinbutton switch tab textbox treeitem `

var (
	controlRoles = lazy.Words(widgetRoles)
	knownRoles   = lazy.Words(widgetRoles + `alert alertdialog application article banner blockquote caption cell columnheader
		complementary contentinfo definition dialog document feed figure form generic grid gridcell group heading img list
		listbox listitem log main marquee math menu menubar meter navigation none note paragraph progressbar radiogroup region
		row rowgroup rowheader scrollbar search separator status table tablist tabpanel term timer toolbar tooltip tree treegrid`)
)

func (b *builder) assignRoles() {
	for _, it := range b.items {
		if it.Tag == "" {
			continue
		}
		native := nativeRole(it)
		it.Role = explicitRole(it.Attr("role"))
		// A role of "none" does not hold for something that takes the focus.
		if it.Role == "" || it.Role == "none" && controlRoles.Has(native) {
			it.Role = native
		}
	}
}

func explicitRole(attr string) string {
	if attr == "" {
		return ""
	}
	for role := range strings.FieldsSeq(strings.ToLower(attr)) {
		switch {
		case knownRoles.Has(role):
			return role
		case role == "presentation":
			return "none"
		case role == "image":
			return "img"
		case role == "doc-noteref" || role == "doc-backlink" || role == "doc-biblioref" || role == "doc-glossref":
			return "link"
		}
	}
	return ""
}

// nativeRole follows https://www.w3.org/TR/html-aam-1.0/, without the roles of inline markup.
func nativeRole(it *item) string {
	if editable(&it.Node) {
		return "textbox"
	}
	switch it.Tag {
	case "a", "area":
		if it.HasAttr("href") || it.HasAttr("xlink:href") || it.listens {
			return "link"
		}
	case "input":
		return inputRole(it)
	case "select":
		if isListBox(it) {
			return "listbox"
		}
		return "combobox"
	case "summary":
		if it.Parent != nil && it.Parent.Tag == "details" {
			return "button"
		}
	case "img":
		if alt, ok := it.LookupAttr("alt"); ok && alt == "" && !it.HasAttr("title") {
			return "none"
		}
		return "img"
	case "header":
		return pageLevel(it, "banner")
	case "footer":
		return pageLevel(it, "contentinfo")
	case "section":
		if it.HasAttr("aria-label") || it.HasAttr("aria-labelledby") {
			return "region"
		}
	case "th":
		return headerRole(it)
	}
	if role, ok := tagRoles[it.Tag]; ok {
		return role
	}
	return "generic"
}

var tagRoles = map[string]string{
	"article": "article", "aside": "complementary", "blockquote": "blockquote", "button": "button", "canvas": "img",
	"caption": "caption", "dd": "definition", "details": "group", "dialog": "dialog", "dl": "list", "dt": "term",
	"fieldset": "group", "figure": "figure", "form": "form", "frame": "iframe", "h1": "heading", "h2": "heading",
	"h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading", "hr": "separator", "iframe": "iframe",
	"li": "listitem", "main": "main", "menu": "list", "meter": "meter", "nav": "navigation", "ol": "list",
	"optgroup": "group", "option": "option", "output": "status", "p": "paragraph", "progress": "progressbar",
	"search": "search", "svg": "img", "table": "table", "tbody": "rowgroup", "td": "cell", "textarea": "textbox",
	"tfoot": "rowgroup", "thead": "rowgroup", "tr": "row", "ul": "list", "video": "video", "audio": "audio",
}

func inputRole(it *item) string {
	kind := it.InputType()
	switch kind {
	case "button", "submit", "reset", "image", "file":
		return "button"
	case "checkbox", "radio":
		return kind
	case "range":
		return "slider"
	case "hidden":
		return "none"
	}
	switch {
	case it.Attr("list") != "":
		return "combobox"
	case kind == "number":
		return "spinbutton"
	case kind == "search":
		return "searchbox"
	}
	return "textbox"
}

func pageLevel(it *item, role string) string {
	for a := range it.Ancestors() {
		if a.Tag == "section" || a.Role == "article" || a.Role == "main" || a.Role == "complementary" || a.Role == "navigation" {
			return "generic"
		}
	}
	return role
}

func headerRole(it *item) string {
	switch scope := strings.ToLower(it.Attr("scope")); {
	case strings.HasPrefix(scope, "row"):
		return "rowheader"
	case strings.HasPrefix(scope, "col") || it.Parent == nil:
		return "columnheader"
	}
	// Row headers lead their row, so the last cell tells a header row from a data row.
	cells := it.Parent.Children
	for i := len(cells) - 1; i >= 0; i-- {
		if cells[i].Tag == "td" {
			return "rowheader"
		} else if cells[i].Tag == "th" {
			break
		}
	}
	return "columnheader"
}

func isListBox(it *item) bool {
	size, _ := strconv.Atoi(it.Attr("size")) // anything else means the default
	return size > 1 || it.HasAttr("multiple")
}

func editable(n *semantic.Node) bool {
	v, ok := n.LookupAttr("contenteditable")
	return ok && (v == "" || strings.EqualFold(v, "true") || v == "plaintext-only")
}
