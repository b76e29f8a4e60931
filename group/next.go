package group

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/dpcli/dpcli/internal/lazy"
	"github.com/dpcli/dpcli/semantic"
)

// The strength of the evidence that a control leads to more records.
const (
	byVagueMore = 1 + iota
	byArrow
	byNumber
	byLoadMore
	byWord
	byRel
)

var (
	nextText = lazy.Regexp(`^((go to |goto |to )?(the )?next( page| results?| \d+( \w+)?)?|older( posts| entries| articles| stories)?|` +
		`(下|后|後)一?(页|頁)|次へ|次のページ(へ)?|次の\d+件|다음( 페이지)?|weiter|nächste( seite)?|(page )?suivante?|(página )?siguiente|` +
		`próxim[ao]( página)?|seguinte|(pagina )?successiv[ao]|avanti|volgende( pagina)?|nästa( sida)?|neste|næste|następna( strona)?|` +
		`další|sonraki( sayfa)?|далее|дальше|впер[её]д|следующая( страница)?|التالي|berikutnya|selanjutnya|trang sau|ถัดไป)$`)
	loadMoreText = lazy.Regexp(`^((load|show) (\d+ )?more( \w+)?|(see|view) more (results|items|posts|products|jobs)|more results|` +
		`(点击|點擊)?(加载|加載|载入|載入|显示|顯示)更多\p{Han}{0,3}|もっと見る|さらに表示|더 ?보기|mehr (laden|anzeigen)|(voir|charger|afficher) plus|` +
		`(cargar|mostrar|ver) más|(carregar|mostrar|ver) mais|(показать|загрузить) ещ[её])$`)
	vagueMoreText = lazy.Regexp(`^((see |view )?more|(点击)?(查看)?更多)$`)

	nextWords     = lazy.Words("next nextpage pagenext nxt")
	arrowWords    = lazy.Words("right forward")
	endWords      = lazy.Words("last end double prev previous first")
	currentWords  = lazy.Words("current cur curr active selected on now thisclass")
	disabledWords = lazy.Words("disabled disable inactive unavailable")
	slideWords    = lazy.Words("carousel slider slide slides swiper slick owl gallery lightbox calendar datepicker wizard stepper player")
	pagingWords   = lazy.Words("pagination pager paging paginator paginate pages page pagenav pagebar pg")
)

// Next returns the control that leads to more records of g: a link or button to the next page, the number after the
// current page, or "load more". It is nil if there is none, or if it is disabled.
func Next(t *semantic.Tree, g *Group) *semantic.Node {
	var best *semantic.Node
	var bestRank [3]int
	for _, n := range t.Nodes {
		if !n.Control || !n.Visibility.Visible || n.Doc != g.Root.Doc || n.IsField() || n.IsToggle() || n.End-n.Order > 24 || g.holds(n) {
			continue
		}
		strength := evidence(n, g)
		if strength == 0 || inSlides(n, g) || pagesOther(t, n, g) {
			continue
		}
		after := 0
		if n.Order > g.Items[0].first().Order {
			after = 1
		}
		// The pager that shares the smallest part of the page with the list is the list's own.
		rank := [3]int{strength + 2*min(sharedDepth(n, g.Root)-g.Root.Depth, 0), after, -abs(n.Order - g.Root.End)}
		if best == nil || slices.Compare(rank[:], bestRank[:]) > 0 {
			best, bestRank = n, rank
		}
	}
	if best == nil || switchedOff(best) {
		return nil
	}
	return best
}

func abs(n int) int { return max(n, -n) }

// holds reports whether n is part of a record.
func (g *Group) holds(n *semantic.Node) bool {
	i := sort.Search(len(g.Items), func(i int) bool { return g.Items[i].first().Order > n.Order })
	return i > 0 && n.Order < g.Items[i-1].last().End
}

func sharedDepth(a, b *semantic.Node) int {
	for !a.Contains(b) {
		a = a.Parent
	}
	return a.Depth
}

func evidence(n *semantic.Node, g *Group) int {
	shown := n.VisibleText(80)
	says := func(re *regexp.Regexp) bool {
		return slices.ContainsFunc([]string{shown, n.Name, n.Attr("title")}, func(s string) bool {
			return s != "" && len(s) < 60 && re.MatchString(bareWords(s))
		})
	}
	follows := n.Order >= g.Items[len(g.Items)-1].last().End
	wordless := bareWords(shown) == ""
	switch {
	case slices.Contains(strings.Fields(n.Attr("rel")), "next") && (wordless || says(nextText()) || says(vagueMoreText()) || inPager(n)):
		return byRel
	case says(nextText()) && !submitsForm(n):
		return byWord
	case follows && says(loadMoreText()) && near(n, g, 3):
		return byLoadMore
	case wordless && pointsOn(n, shown) && inPager(n):
		return byArrow
	case followsCurrent(n, shown):
		return byNumber
	case follows && says(vagueMoreText()) && near(n, g, 1) && staysOnList(n):
		return byVagueMore
	}
	return 0
}

// bareWords drops the arrows, brackets and dots around a label.
func bareWords(s string) string {
	return strings.ToLower(strings.TrimFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}

func near(n *semantic.Node, g *Group, levels int) bool {
	return g.Root.Depth-sharedDepth(n, g.Root) <= levels
}

// submitsForm reports whether n posts a form outside a pager, as the "Next" of a checkout does.
func submitsForm(n *semantic.Node) bool {
	if n.Role != "button" || n.Attr("type") == "button" || n.Tag != "button" && n.Tag != "input" {
		return false
	}
	for a := range n.Ancestors() {
		if a.Tag == "form" {
			return strings.EqualFold(a.Attr("method"), "post") && !inPager(n) && !strings.ContainsAny(strings.ToLower(n.Name), "页頁") &&
				!strings.Contains(strings.ToLower(n.Name), "page")
		}
	}
	return false
}

// staysOnList tells a "More" that pages from one that leads to another part of the site.
func staysOnList(n *semantic.Node) bool {
	href := n.Attr("href")
	return !leadsSomewhere(href) && !n.HasAttr("aria-haspopup") && !n.States.Collapsed || strings.ContainsAny(href, digits) && strings.Contains(href, "?")
}

func leadsSomewhere(href string) bool {
	href = strings.TrimSpace(href)
	return href != "" && href != "#" && !strings.HasPrefix(strings.ToLower(href), "javascript:")
}

// pointsOn reports whether a control without words shows an arrow or an icon for "next".
func pointsOn(n *semantic.Node, shown string) bool {
	var named []string
	for at := n; at != nil; at = firstElement(at) {
		named = append(named, semantic.Words(at.Attr("class")+" "+at.Attr("id")+" "+at.Name+" "+at.Attr("data-icon"))...)
	}
	named = append(named, semantic.Words(n.Parent.Attr("class"))...)
	switch {
	case nextWords.HasAny(named) && !endWords.HasAny(named):
		return true
	case endWords.HasAny(named):
		return false
	case shown == "»" || shown == ">>":
		// Beside a single arrow, a double one leads to the last page.
		return !strings.ContainsAny(strings.ReplaceAll(pagerOf(n).VisibleText(300), ">>", ""), "›>")
	}
	return slices.Contains([]string{">", "›", "→", "▶", "►", "▸", "❯", "〉", "＞"}, shown) || shown == "" && arrowWords.HasAny(named)
}

func firstElement(n *semantic.Node) *semantic.Node {
	for _, c := range n.Children {
		if !c.IsText() {
			return c
		}
	}
	return nil
}

// entryOf returns n with the wrappers that hold nothing else.
func entryOf(n *semantic.Node) *semantic.Node {
	for n.Parent != nil && n.Parent.Parent != nil && !slices.ContainsFunc(n.Parent.Children, func(c *semantic.Node) bool {
		return c != n && c.Visibility.Visible && (!c.IsText() || weight(c.Text) > 0)
	}) {
		n = n.Parent
	}
	return n
}

func pagerOf(n *semantic.Node) *semantic.Node {
	if entry := entryOf(n); entry.Parent != nil {
		return entry.Parent
	}
	return n
}

var pageNumbers = lazy.Regexp(`^\D{0,24}\d+(\D{1,12}\d+)+\D{0,24}$|^\W*\d+\W*$`)

// inPager reports whether n stands among page numbers, or in something that calls itself a pager.
func inPager(n *semantic.Node) bool {
	pager := pagerOf(n)
	text := pager.VisibleText(200)
	return pageNumbers().MatchString(text) || len(text) < 200 && namedPager(pager) || marked(n, pagingWords)
}

func namedPager(n *semantic.Node) bool {
	for up := 0; n != nil && up < 3; up, n = up+1, n.Parent {
		set := pagerWords
		if up == 0 {
			set = pagingWords
		}
		if marked(n, set) || pagingWords.HasAny(semantic.Words(n.Attr("aria-label"))) {
			return true
		}
	}
	return false
}

// followsCurrent reports whether n shows the number after that of the current page.
func followsCurrent(n *semantic.Node, shown string) bool {
	number, err := strconv.Atoi(strings.Trim(shown, "[] "))
	if err != nil || number < 2 {
		return false
	}
	entry := entryOf(n)
	if entry.Parent == nil {
		return false
	}
	siblings := entry.Parent.Children
	at := sort.Search(len(siblings), func(i int) bool { return siblings[i].Order >= entry.Order })
	for _, before := range slices.Backward(siblings[:at]) {
		if text := bareWords(before.VisibleText(40)); text != "" {
			last := text[strings.LastIndexFunc(text, func(r rune) bool { return r < '0' || r > '9' })+1:]
			return last == strconv.Itoa(number-1) && isCurrent(before) && (n.Role == "link" || namedPager(entry.Parent))
		}
	}
	return false
}

// isCurrent reports whether an entry of a pager is marked as the current page, or cannot be pressed.
func isCurrent(entry *semantic.Node) bool {
	pressable := false
	for n := entry; n != nil; n = firstElement(n) {
		if n.States.Current || n.States.Selected || marked(n, currentWords) {
			return true
		}
		pressable = pressable || n.Control && !n.States.Disabled
	}
	return !pressable
}

// inSlides reports whether n belongs to a carousel or the like, which g is no part of.
func inSlides(n *semantic.Node, g *Group) bool {
	for a := n; !a.Contains(g.Root); a = a.Parent {
		if marked(a, slideWords) || a.Attr("aria-roledescription") == "carousel" || a.HasAttr("data-slide") || a.HasAttr("data-bs-slide") {
			return true
		}
	}
	return false
}

// pagesOther reports whether n stands in a side column, or with a table or list of its own.
func pagesOther(t *semantic.Tree, n *semantic.Node, g *Group) bool {
	branch := n
	for a := n; !a.Contains(g.Root); a = a.Parent {
		if branch = a; a.Role == "complementary" || a.IsDialog() {
			return true
		}
	}
	if branch.End-branch.Order < 20 {
		return false
	}
	for _, other := range survey(t, branch).groups() {
		if !other.Menu && other.Root.End <= n.Order && !other.holds(n) && n.Order-other.Root.End < 60 && other.score > g.score/4 {
			return true
		}
	}
	return false
}

func switchedOff(n *semantic.Node) bool {
	if n.States.Disabled {
		return true
	}
	for a, top := n, entryOf(n); a != top.Parent; a = a.Parent {
		// A class with a colon, such as "disabled:opacity-50", styles a state that need not hold.
		for class := range strings.FieldsSeq(a.Attr("class")) {
			if !strings.Contains(class, ":") && disabledWords.HasAny(semantic.Words(class)) {
				return true
			}
		}
		if a.Attr("aria-disabled") == "true" {
			return true
		}
	}
	href := n.Attr("href")
	return leadsSomewhere(href) && n.AbsoluteURL(href) == n.Doc.URL
}

// LoadsMore reports whether a control from Next adds to the list, rather than turning its page.
func LoadsMore(n *semantic.Node) bool {
	return loadMoreText().MatchString(bareWords(n.Name)) || loadMoreText().MatchString(bareWords(n.VisibleText(80)))
}
