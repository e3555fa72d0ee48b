package ruleset

// Limits on a rule file. Past one, it is refused before any heavy work.
const (
	MaxFileBytes = 16 << 20
	MaxWhenBytes = 1 << 20
	MaxRules     = 20_000
	MaxFeatures  = 20_000
	MaxClasses   = 1_000

	MaxSpecialValues = 100           // of one feature
	MaxFormulaSteps  = 1_000         // names, numbers and operations in one formula
	MaxItems         = 20_000        // of points, in the whole file
	MaxPoints        = 1_000_000_000 // the sum of |base| and each |add| in one feature, so that 32 bits hold any total
)

const (
	maxWhenNodes = 200_000
	maxProblems  = 50
)
