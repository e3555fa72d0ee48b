<TransformationDictionary>
  <DefineFunction name="finite" optype="categorical" dataType="boolean">
    <ParameterField name="x" optype="continuous" dataType="double"/>
    <Apply function="if">
      <Apply function="isNotMissing"><FieldRef field="x"/></Apply>
      <Apply function="lessOrEqual">
        <Apply function="abs"><FieldRef field="x"/></Apply>
        <Constant dataType="double">1.7976931348623157e308</Constant>
      </Apply>
      <Constant dataType="boolean">false</Constant>
    </Apply>
  </DefineFunction>
  <DefineFunction name="whole" optype="continuous" dataType="double">
    <!-- As floor, whose result may have only 32 bits. -->
    <ParameterField name="x" optype="continuous" dataType="double"/>
    <Apply function="-">
      <FieldRef field="x"/>
      <Apply function="modulo"><FieldRef field="x"/><Constant dataType="double">1</Constant></Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="rounded" optype="continuous" dataType="double">
    <ParameterField name="x" optype="continuous" dataType="double"/>
    <ParameterField name="scale" optype="continuous" dataType="double"/>
    <Apply function="if">
      <Apply function="finite"><FieldRef field="x"/></Apply>
      <Apply function="if">
        <Apply function="lessThan">
          <Apply function="*">
            <Apply function="abs"><FieldRef field="x"/></Apply>
            <FieldRef field="scale"/>
          </Apply>
          <Constant dataType="double">4503599627370496</Constant>
        </Apply>
        <Apply function="/">
          <Apply function="whole">
            <Apply function="+">
              <Apply function="*"><FieldRef field="x"/><FieldRef field="scale"/></Apply>
              <Constant dataType="double">0.5</Constant>
            </Apply>
          </Apply>
          <FieldRef field="scale"/>
        </Apply>
        <FieldRef field="x"/>
      </Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="magnitude" optype="continuous" dataType="double">
    <ParameterField name="x" optype="continuous" dataType="double"/>
    <Apply function="if">
      <Apply function="finite"><FieldRef field="x"/></Apply>
      <Apply function="abs"><FieldRef field="x"/></Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="exponential" optype="continuous" dataType="double">
    <ParameterField name="x" optype="continuous" dataType="double"/>
    <Apply function="if">
      <Apply function="isNotMissing"><FieldRef field="x"/></Apply>
      <Apply function="exp"><FieldRef field="x"/></Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="quotient" optype="continuous" dataType="double">
    <ParameterField name="a" optype="continuous" dataType="double"/>
    <ParameterField name="b" optype="continuous" dataType="double"/>
    <Apply function="if">
      <Apply function="and">
        <Apply function="finite"><FieldRef field="a"/></Apply>
        <Apply function="finite"><FieldRef field="b"/></Apply>
      </Apply>
      <Apply function="if">
        <Apply function="notEqual"><FieldRef field="b"/><Constant dataType="double">0</Constant></Apply>
        <Apply function="/"><FieldRef field="a"/><FieldRef field="b"/></Apply>
      </Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="least" optype="continuous" dataType="double">
    <ParameterField name="a" optype="continuous" dataType="double"/>
    <ParameterField name="b" optype="continuous" dataType="double"/>
    <Apply function="if">
      <Apply function="and">
        <Apply function="finite"><FieldRef field="a"/></Apply>
        <Apply function="finite"><FieldRef field="b"/></Apply>
      </Apply>
      <Apply function="min"><FieldRef field="a"/><FieldRef field="b"/></Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="greatest" optype="continuous" dataType="double">
    <ParameterField name="a" optype="continuous" dataType="double"/>
    <ParameterField name="b" optype="continuous" dataType="double"/>
    <Apply function="if">
      <Apply function="and">
        <Apply function="finite"><FieldRef field="a"/></Apply>
        <Apply function="finite"><FieldRef field="b"/></Apply>
      </Apply>
      <Apply function="max"><FieldRef field="a"/><FieldRef field="b"/></Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="number" optype="continuous" dataType="double">
    <ParameterField name="digits" optype="categorical" dataType="string"/>
    <FieldRef field="digits"/>
  </DefineFunction>
  <DefineFunction name="moment" optype="continuous" dataType="double">
    <!-- An ISO 8601 date as the number YYYY0MM0DD0HH. Any other text is an error. -->
    <ParameterField name="text" optype="categorical" dataType="string"/>
    <Apply function="if">
      <Apply function="isNotMissing"><FieldRef field="text"/></Apply>
      <Apply function="number">
        <Apply function="if">
          <Apply function="matches"><FieldRef field="text"/><Constant dataType="string">ISO_DATE</Constant></Apply>
          <Apply function="replace">
            <Apply function="substring">
              <Apply function="concat"><FieldRef field="text"/><Constant dataType="string">T00</Constant></Apply>
              <Constant dataType="integer">1</Constant>
              <Constant dataType="integer">13</Constant>
            </Apply>
            <Constant dataType="string">[^0-9]</Constant>
            <Constant dataType="string">0</Constant>
          </Apply>
          <Apply function="concat"><Constant dataType="string">not a date: </Constant><FieldRef field="text"/></Apply>
        </Apply>
      </Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="year" optype="continuous" dataType="double">
    <ParameterField name="date" optype="continuous" dataType="double"/>
    <Apply function="whole">
      <Apply function="/"><FieldRef field="date"/><Constant dataType="double">1000000000</Constant></Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="month" optype="continuous" dataType="double">
    <ParameterField name="date" optype="continuous" dataType="double"/>
    <Apply function="modulo">
      <Apply function="whole">
        <Apply function="/"><FieldRef field="date"/><Constant dataType="double">1000000</Constant></Apply>
      </Apply>
      <Constant dataType="double">1000</Constant>
    </Apply>
  </DefineFunction>
  <DefineFunction name="day" optype="continuous" dataType="double">
    <ParameterField name="date" optype="continuous" dataType="double"/>
    <Apply function="modulo">
      <Apply function="whole">
        <Apply function="/"><FieldRef field="date"/><Constant dataType="double">1000</Constant></Apply>
      </Apply>
      <Constant dataType="double">1000</Constant>
    </Apply>
  </DefineFunction>
  <DefineFunction name="hour" optype="continuous" dataType="double">
    <ParameterField name="date" optype="continuous" dataType="double"/>
    <Apply function="modulo"><FieldRef field="date"/><Constant dataType="double">1000</Constant></Apply>
  </DefineFunction>
  <DefineFunction name="daysBefore" optype="continuous" dataType="double">
    <ParameterField name="years" optype="continuous" dataType="double"/>
    <Apply function="+">
      <Apply function="-">
        <Apply function="whole">
          <Apply function="/">
            <Apply function="*"><FieldRef field="years"/><Constant dataType="double">1461</Constant></Apply>
            <Constant dataType="double">4</Constant>
          </Apply>
        </Apply>
        <Apply function="whole">
          <Apply function="/"><FieldRef field="years"/><Constant dataType="double">100</Constant></Apply>
        </Apply>
      </Apply>
      <Apply function="whole">
        <Apply function="/"><FieldRef field="years"/><Constant dataType="double">400</Constant></Apply>
      </Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="dayNumber" optype="continuous" dataType="double">
    <!-- Counts from 1 March of the year 0, a Wednesday, as day 1. A leap day ends its year. -->
    <ParameterField name="date" optype="continuous" dataType="double"/>
    <Apply function="+">
      <Apply function="daysBefore">
        <Apply function="whole">
          <Apply function="/">
            <Apply function="-"><FieldRef field="date"/><Constant dataType="double">3000000</Constant></Apply>
            <Constant dataType="double">1000000000</Constant>
          </Apply>
        </Apply>
      </Apply>
      <Apply function="+">
        <Apply function="whole">
          <Apply function="/">
            <Apply function="+">
              <Apply function="*">
                <Apply function="modulo">
                  <Apply function="+">
                    <Apply function="month"><FieldRef field="date"/></Apply>
                    <Constant dataType="double">9</Constant>
                  </Apply>
                  <Constant dataType="double">12</Constant>
                </Apply>
                <Constant dataType="double">153</Constant>
              </Apply>
              <Constant dataType="double">2</Constant>
            </Apply>
            <Constant dataType="double">5</Constant>
          </Apply>
        </Apply>
        <Apply function="day"><FieldRef field="date"/></Apply>
      </Apply>
    </Apply>
  </DefineFunction>
  <DefineFunction name="weekday" optype="continuous" dataType="double">
    <ParameterField name="date" optype="continuous" dataType="double"/>
    <Apply function="+">
      <Apply function="modulo">
        <Apply function="+">
          <Apply function="dayNumber"><FieldRef field="date"/></Apply>
          <Constant dataType="double">1</Constant>
        </Apply>
        <Constant dataType="double">7</Constant>
      </Apply>
      <Constant dataType="double">1</Constant>
    </Apply>
  </DefineFunction>
  <DefineFunction name="days" optype="continuous" dataType="double">
    <ParameterField name="from" optype="continuous" dataType="double"/>
    <ParameterField name="to" optype="continuous" dataType="double"/>
    <Apply function="-">
      <Apply function="dayNumber"><FieldRef field="to"/></Apply>
      <Apply function="dayNumber"><FieldRef field="from"/></Apply>
    </Apply>
  </DefineFunction>
</TransformationDictionary>
