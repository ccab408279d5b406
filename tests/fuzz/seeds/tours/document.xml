<casemill version="1">
 <model name="m" kind="spec" language="ceg" strength="2" valueSeparator=";" caseSensitive="true">
  <cause>cause a</cause><effect>effect x</effect><relation>if a then x</relation>
 </model>
 <suite><test id="1" name="n"><value column="a" any="true">1</value><steps><step from="a" action="go" to="b"/></steps></test></suite>
</casemill>
