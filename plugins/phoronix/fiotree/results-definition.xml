<?xml version="1.0"?>
<PhoronixTestSuite>
  <ResultsParser>
    <OutputTemplate>fiotree total: #_RESULT_# ms</OutputTemplate>
    <LineHint>fiotree total:</LineHint>
    <ResultPrecision>3</ResultPrecision>
    <AppendToArgumentsDescription>Total</AppendToArgumentsDescription>
  </ResultsParser>
  <ResultsParser>
    <OutputTemplate>fiotree work: #_RESULT_# ms</OutputTemplate>
    <LineHint>fiotree work:</LineHint>
    <ResultPrecision>3</ResultPrecision>
    <AppendToArgumentsDescription>Work</AppendToArgumentsDescription>
    <Importance>Secondary</Importance>
  </ResultsParser>
  <ResultsParser>
    <OutputTemplate>fiotree settle: #_RESULT_# ms</OutputTemplate>
    <LineHint>fiotree settle:</LineHint>
    <ResultPrecision>3</ResultPrecision>
    <AppendToArgumentsDescription>Settle</AppendToArgumentsDescription>
    <Importance>Secondary</Importance>
  </ResultsParser>
</PhoronixTestSuite>
